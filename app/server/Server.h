#pragma once

namespace tilescope::server {

/// `tilec serve`: speaks the protocol of docs/protocol.md, and ends the process when the client
/// says so or goes away.
[[noreturn]] void serve();

} // namespace tilescope::server
