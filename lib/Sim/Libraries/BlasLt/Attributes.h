// Each of hipBLASLt's descriptors is a set of attributes.

#ifndef WAVELIFT_LIB_SIM_LIBRARIES_BLASLT_ATTRIBUTES_H
#define WAVELIFT_LIB_SIM_LIBRARIES_BLASLT_ATTRIBUTES_H

#include "Common/Call.h"
#include <cstring>
#include <hipblaslt/hipblaslt.h>
#include <map>
#include <string>

namespace wavelift::sim::lib {

class Attributes {
public:
  template <class T> T get(int Name, T Default = {}) const {
    if (auto Found = Values.find(Name); Found != Values.end())
      std::memcpy(static_cast<void *>(&Default), Found->second.data(),
                  std::min(sizeof(T), Found->second.size()));
    return Default;
  }
  template <class T> void set(int Name, const T &Value) {
    Values[Name].assign(reinterpret_cast<const char *>(&Value), sizeof(T));
  }

  std::map<int, std::string> Values;
};

/// An attribute of a product that only its creation sets.
constexpr int ScaleType = -1;

inline const Attributes &attributesOf(const void *Descriptor) {
  return *static_cast<const Attributes *>(Descriptor);
}

} // namespace wavelift::sim::lib

#endif
