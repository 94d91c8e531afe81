#include "model/base/File.h"
#include "model/store/Format.h"
#include "model/store/ResultReader.h"
#include "model/trace/Schema.h"
#include "tests/support/Registry.h"
#include "tests/support/TextProfile.h"

#include <QCryptographicHash>

namespace calor::test {

class TestStoredResults : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aResultOfEachFormatOpensWhole_data()
    {
        QTest::addColumn<QString>("path");
        for (int version = 1; version <= resultFormatVersion; ++version) {
            for (const char* kind : {"", "-counts"})
                QTest::addRow("%d%s", version, kind)
                    << QString(CALOR_SOURCE_FOLDER "/tests/results/format-%1%2").arg(version).arg(kind);
        }
    }

    void aResultOfEachFormatOpensWhole()
    {
        QFETCH(const QString, path);
        const QStringList found = contentOf(readStored(path.toStdString() + ".calor").value());
        const QStringList known = QString::fromStdString(readFile(path.toStdString() + ".txt").value())
                                      .split('\n', Qt::SkipEmptyParts);
        for (const QString& line : known.empty() ? found : QStringList())
            qInfo().noquote() << line;
        QVERIFY(!known.empty());
        // A later format may hold more.
        for (const QString& line : known)
            QVERIFY2(found.contains(line), qPrintable(line));
    }

private:
    static QString sumOf(const char* name, const auto& rows, auto number)
    {
        std::int64_t sum = 0;
        for (const auto& row : rows)
            sum += static_cast<std::int64_t>(std::invoke(number, row));
        return QString("%1: %2 with a sum of %3").arg(name).arg(rows.size()).arg(sum);
    }

    static QStringList contentOf(const Batch& batch)
    {
        QStringList lines{sumOf("arrows", batch.arrows, &Arrow::toTime),
                          sumOf("spans", batch.spans, &Span::duration),
                          sumOf("code", batch.code,
                                [](const CodeBlock& block) {
                                    return block.bytes.size() + block.lines.size() + block.labels.size();
                                }),
                          sumOf("MPI calls", batch.mpiCalls, &MpiCall::time),
                          sumOf("parts of teams", batch.teamParts, &TeamPart::work),
                          sumOf("operations of devices", batch.deviceOps, &DeviceOp::length),
                          sumOf("calls for devices", batch.hostCalls, &HostCall::length),
                          sumOf("sums of regions", batch.tables.regionSums, &RegionSum::total),
                          sumOf("texts of sources", batch.tables.sources,
                                [](const Source& source) { return source.text.size(); })};
        schema::forEachField<Tables>([&](const char* name, auto table) {
            lines << QString("%1: %2").arg(name).arg((batch.tables.*table).size());
        });
        const SharedProfile profile = Profile::from(batch).value();
        for (const Metric& metric : profile->metrics) {
            const QByteArray stacks = foldedOf(Slice::of(profile, {metric.id})).toUtf8();
            lines << sumOf(metric.name.c_str(), profile->samples[metric.id].times, std::identity())
                    + ", stacks " + QCryptographicHash::hash(stacks, QCryptographicHash::Sha1).toHex();
        }
        return lines;
    }
};

CALOR_TEST(TestStoredResults);

} // namespace calor::test

#include "TestStoredResults.moc"
