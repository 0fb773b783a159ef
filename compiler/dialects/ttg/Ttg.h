#pragma once

// The ttg dialect. Ttg.td describes its attributes and ops.

#include "compiler/dialects/tt/Tt.h"

#include "compiler/dialects/ttg/Ttg.dialect.decls.inc"
#define GET_ATTRDEF_CLASSES
#include "compiler/dialects/ttg/Ttg.attrdef.decls.inc"
#define GET_TYPEDEF_CLASSES
#include "compiler/dialects/ttg/Ttg.typedef.decls.inc"
#define GET_OP_CLASSES
#include "compiler/dialects/ttg/Ttg.op.decls.inc"
