#pragma once

#include "model/base/Time.h"
#include "views/plots/ThemedPlot.h"

namespace calor {

/// A bar of times for each rank or device. Where they outnumber pixels, a line shows the one with the longest
/// first part of those that it stands for.
class StackedBars final : public ThemedPlot {
    Q_OBJECT

public:
    struct Part {
        const char* name;
        std::uint8_t colourSlot;
    };

    struct Bar {
        std::string label;
        std::string title;
        std::vector<Nanoseconds> times; ///< By part.
        std::optional<std::int32_t> rank; ///< What a click selects.
        bool isDimmed = false;
    };

    StackedBars(const QString& pictureName, std::vector<Part> parts);

    void setBars(std::vector<Bar> bars, std::string unit);

    [[nodiscard]] QString tipAt(QPoint position) const override;

Q_SIGNALS:
    void rankClicked(int rank, bool isAdded);

protected:
    void mousePressEvent(QMouseEvent* event) override;

private:
    /// Of each part's entry. They wrap.
    [[nodiscard]] std::vector<QRect> legendAreas() const;
    [[nodiscard]] QRect barsArea() const;
    [[nodiscard]] std::size_t lineCount() const;
    [[nodiscard]] const Bar& barOfLine(std::size_t line) const;
    [[nodiscard]] const Bar* barAt(QPoint position) const;
    void paint(QPainter& painter) const;

    std::vector<Part> m_parts;
    std::vector<Bar> m_bars;
    std::string m_unit;
};

} // namespace calor
