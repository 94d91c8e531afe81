#include "tests/bench/Frames.h"

#include "app/gui/MainWindow.h"
#include "model/base/File.h"
#include "tests/support/Idle.h"

#include <QCoreApplication>
#include <QThread>
#include <QWheelEvent>

namespace calor::bench {

namespace {

constexpr int frames = 60;

/// The time that the GUI thread takes for each event and its frame, at 60 events a second.
std::vector<double> timeFrames(QWidget& widget, const std::function<QPoint(int)>& turnFor)
{
    const QPointF position(widget.width() * 0.6, widget.height() * 0.6);
    std::vector<double> times(frames);
    for (int frame = 0; frame < frames; ++frame) {
        times[frame] = millisecondsOf([&] {
            QWheelEvent event(position, widget.mapToGlobal(position), {}, turnFor(frame), {}, {},
                              Qt::NoScrollPhase, false);
            QCoreApplication::sendEvent(&widget, &event);
            for (int turn = 0; turn < 3; ++turn)
                QCoreApplication::processEvents();
        });
        QThread::usleep(static_cast<unsigned long>(1000 * std::max(16 - times[frame], 0.0)));
    }
    test::waitUntilDrawn();
    return times;
}

} // namespace

void printCostOfOpening(const QString& path)
{
    MainWindow window;
    window.resize(1366, 768);
    window.show();
    test::waitUntilDrawn();
    const double time = millisecondsOf([&] {
        window.open(path);
        test::waitUntilDrawn();
    });
    // getrusage would give the peak of the process that started this one, if that is higher.
    const QString status = QString::fromStdString(readFile("/proc/self/status").value());
    const double kibibytes = status.section("VmHWM:", 1).section("kB", 0, 0).toDouble();
    fmt::print("{} {}\n", time, kibibytes * 1024 / 1e6);
}

std::string medianAndWorst(const std::vector<double>& times)
{
    return fmt::format("{:.1f} ms, at worst {:.1f}", medianOf(times), std::ranges::max(times));
}

void addStep(Lines& lines, const std::string& name, const std::function<void()>& step)
{
    lines.push_back({name, fmt::format("{:.0f} ms", millisecondsOf([&] {
                                           step();
                                           test::waitUntilDrawn();
                                       }))});
}

double addFrames(Lines& lines, const char* name, ExplorationPage& page, View view, QWidget& widget)
{
    const auto zoom = [](int frame) { return QPoint(0, frame < frames * 6 / 10 ? 60 : -60); };
    const auto pan = [](int frame) { return QPoint(frame < frames / 2 ? 60 : -60, 0); };
    page.showView(view);
    test::waitUntilDrawn();
    const std::vector<double> zooming = timeFrames(widget, zoom);
    const std::vector<double> panning = timeFrames(widget, pan);
    lines.push_back({name, medianAndWorst(zooming), medianAndWorst(panning)});
    return std::max(medianOf(zooming), medianOf(panning));
}

} // namespace calor::bench
