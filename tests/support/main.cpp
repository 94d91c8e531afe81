#include "tests/support/Registry.h"

int main(int count, char** arguments)
{
    const QCoreApplication application(count, arguments);
    return calor::test::runTests(count, arguments);
}
