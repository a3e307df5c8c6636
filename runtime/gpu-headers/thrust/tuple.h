#pragma once

#include <tuple>
#include <utility>

namespace thrust {
using std::get, std::make_pair, std::make_tuple, std::pair, std::tie,
    std::tuple, std::tuple_element, std::tuple_size;
} // namespace thrust
