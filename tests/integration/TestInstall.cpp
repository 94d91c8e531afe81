#include "tests/support/Registry.h"
#include "tests/support/Workbench.h"

namespace calor::test {

class TestInstall : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        m_bench.shell(
            R"(cmake --install "${CALOR%/bin/calor}" --prefix "$PWD/first"; mv first 'moved prefix')");
    }

    void theExampleShowsItsSourceWhereverThePrefixIsMoved()
    {
        const QString annotated = m_bench.shell(R"(PATH="$PWD/moved prefix/bin:$PATH"
            calor record --method timer -o run.calor -- 'moved prefix/lib/calor/calor-example' 1 1 1 >/dev/null
            calor annotate run.calor accelerate)");
        QCONTAINS(annotated, "std::sqrt");
        QVERIFY(!annotated.contains(CALOR_SOURCE_FOLDER));
    }

    void theServiceNamesThePrefix()
    {
        QCONTAINS(m_bench.shell("cat */lib/systemd/system/calor-collector.service"),
                  "ExecStart=" + m_bench.path("first/bin/calor-collector"));
    }

    void theManPageHasEachCommand()
    {
        QCONTAINS(m_bench.shell("zcat */share/man/man1/calor.1.gz"),
                  QRegularExpression(R"(\.SS calor compare\n[\s\S]*fail\\-above)"));
    }

    void bashCompletesCommandsOptionsAndChoices()
    {
        QCOMPARE(m_bench.shell(R"(. */share/bash-completion/completions/calor; set +e
            try() { COMP_WORDS=(calor "$@") COMP_CWORD=$#; HOME=${CALOR%/*} _calor '~/calor'; echo "${COMPREPLY[*]}"; }
            try re; try record --r; try report run.calor --by r; try record -- ./a --r)"),
                 "record report resolve\n--rate --repeat\nrank region\n\n");
    }

    void zshCompletesCommandsOptionsAndChoices()
    {
        if (m_bench.run({"which", "zsh"}).status != 0)
            QSKIP("zsh is not installed");
        // The real functions of these names work only in the line editor.
        const Outcome outcome = m_bench.run({"zsh", "-fc", R"(HOME=${CALOR%/*}
            compadd() { print -r -- ${(M)${choices%%:*}:#$PREFIX*} }; _describe() { compadd }; _normal() { print $words }
            try() { words=('~/calor' $@) CURRENT=$(($# + 1)) PREFIX=$@[-1]; . ./*/share/zsh/vendor-completions/_calor }
            try re; try record --r; try report run.calor --by r; try record -- ./a --r)"});
        QCOMPARE(outcome.output + outcome.errors,
                 "record report resolve\n--rate --repeat\nrank region\n./a --r\n");
    }

private:
    Workbench m_bench;
};

CALOR_TEST(TestInstall);

} // namespace calor::test

#include "TestInstall.moc"
