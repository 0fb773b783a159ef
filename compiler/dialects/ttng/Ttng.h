#pragma once

// The ttng dialect. Ttng.td describes its ops.

#include "compiler/dialects/ttg/Ttg.h"

#include "compiler/dialects/ttng/Ttng.dialect.decls.inc"
#define GET_OP_CLASSES
#include "compiler/dialects/ttng/Ttng.op.decls.inc"
