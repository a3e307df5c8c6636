// How a witness ends.
#pragma once

namespace backend_tidy::witness {

/// Prints the violations and exits with 1, if there are any. So a reproducer
/// fails in the same way, whatever the code went on to do.
void exitIfViolated();

} // namespace backend_tidy::witness
