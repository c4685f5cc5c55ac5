#pragma once

#include "core/building/listings.h"
#include "core/devices/targets.h"
#include "widgets/common/controllers.h"

#include <QWidget>

class QComboBox;
class QTabBar;

namespace kiln {

class HintStack;
class KernelFigures;
class ListingView;
class Message;

/// What the compiler made of the source.
class CompilerPanel : public QWidget
{
    Q_OBJECT

public:
    using Context = Controllers<Document, DeviceList, RunController, Navigation>;

    explicit CompilerPanel(const Context& context);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// The latest build of one program for one device.
    struct Output
    {
        Target target;
        std::shared_ptr<const BuiltProgram> built;
        std::vector<KernelInfo> kernels;
        std::vector<KernelInfo> earlierKernels; ///< of the last build that differed
        std::vector<Listing> listings; ///< empty until they are fetched
        std::optional<AmdListing> amd{}; ///< once its tab has been chosen
        bool wasStopped = false;
    };

    struct Choice
    {
        std::shared_ptr<Output> output;
        std::string kernel;
    };

    void reset();
    void takeReport();
    void followLaunch();
    const Choice* choice() const;
    void refresh();
    void refreshNotice();
    void followCaret();
    bool isAmdChosen() const;
    void fetch();
    void fetchAmd(const std::shared_ptr<Output>& output);

    Context m_context;
    std::map<std::pair<std::string, std::string>, std::shared_ptr<Output>> m_outputs; ///< by device and program
    std::vector<Choice> m_choices; ///< as in m_kernels
    QString m_preferredTitle;

    QComboBox* m_kernels;
    QTabBar* m_tabs;
    Message* m_notice;
    KernelFigures* m_figures;
    ListingView* m_view;
    HintStack* m_viewStack;
    HintStack* m_stack;
};

} // namespace kiln
