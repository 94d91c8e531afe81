#include "app/gui/CompareTab.h"

#include "app/gui/ComparePage.h"
#include "app/workflows/OpenPair.h"
#include "views/common/Strings.h"
#include "views/recording/LoadingPage.h"

namespace calor {

CompareTab::CompareTab(Sides<QString> paths, std::optional<View> view)
    : m_paths(std::move(paths))
{
    auto* loading = new LoadingPage("the comparison", {});
    connect(loading, &LoadingPage::cancelRequested, this, &CompareTab::cancelled);
    replacePage(loading);
    prepare({}, {}, false, view);
}

void CompareTab::prepare(const Sides<SharedProfile>& loaded, const Sides<Selection>& selections,
                         bool asShares, std::optional<View> view)
{
    m_task.start(
        [files = Sides<std::string>{m_paths[Before].toStdString(), m_paths[After].toStdString()}, loaded,
         selections, asShares, life = std::weak_ptr(m_life)] {
            const auto isWanted = [&](double) { return !life.expired(); };
            return openPair(files, Pairing::For::Slices, loaded, isWanted)
                .map([&](const SharedPairing& pairing) {
                    return Comparing::Prepared::of(pairing, selections, asShares);
                });
        },
        [this, view](Result<Comparing::Prepared> prepared) {
            if (!prepared) {
                Q_EMIT openFailed(toQt(prepared.error().message));
                return;
            }
            if (ComparePage* swapped = std::exchange(m_page, new ComparePage(std::move(*prepared), m_paths)))
                m_page->comparing().continueFrom(swapped->comparing());
            connect(m_page, &ComparePage::swapRequested, this, &CompareTab::swap);
            connect(m_page, &ComparePage::repeatRequested, this, &CompareTab::repeatRequested);
            replacePage(m_page);
            if (view)
                m_page->showView(*view);
            Q_EMIT opened();
        });
}

void CompareTab::swap()
{
    Comparing& comparing = m_page->comparing();
    const Sides<SharedProfile>& sides = comparing.pairing().sides;
    m_page->setEnabled(false);
    std::swap(m_paths[Before], m_paths[After]);
    prepare({sides[After], sides[Before]},
            {comparing.side(After).selection(), comparing.side(Before).selection()}, comparing.wantsShares(),
            m_page->view());
}

void CompareTab::replacePage(QWidget* page)
{
    if (QWidget* old = currentWidget()) {
        removeWidget(old);
        old->deleteLater();
    }
    addWidget(page);
    setFocusProxy(page);
}

} // namespace calor

#include "moc_CompareTab.cpp"
