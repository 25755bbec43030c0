/// Druse's C API, for C99 and later and for other languages. Link druse::c. docs/c.md gives the rules that
/// all of it follows, for handles, errors, structs and threads.
#pragma once

#include "druse/c/base.h"
#include "druse/c/device.h"
#include "druse/c/document.h"
#include "druse/c/effects.h"
#include "druse/c/element.h"
#include "druse/c/profile.h"
#include "druse/c/renderer.h"
#include "druse/c/subject.h"
