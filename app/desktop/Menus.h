#pragma once

namespace tilescope::desktop {

class MainWindow;

void addMenus(MainWindow &window);

} // namespace tilescope::desktop
