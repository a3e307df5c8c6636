// c10::complex converts to and from this class.
#pragma once

#include <complex>

namespace thrust {
template <class T> struct complex : std::complex<T> {
  using std::complex<T>::complex;
  complex(const std::complex<T> &);
};
using std::abs, std::acos, std::acosh, std::arg, std::asin, std::asinh,
    std::atan, std::atanh, std::conj, std::cos, std::cosh, std::exp, std::log,
    std::log10, std::norm, std::polar, std::pow, std::sin, std::sinh, std::sqrt,
    std::tan, std::tanh;
} // namespace thrust
