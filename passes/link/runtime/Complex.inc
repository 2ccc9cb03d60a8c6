// Complex arithmetic for one REAL type. C treats a number with an infinite part
// as infinite even if the other is NaN, and wants that to survive where the
// schoolbook formulas give NaN in both parts.

/// One part of a number's direction: an infinite number points along its
/// infinite parts.
static REAL COMPLEX(direction)(REAL Part, int NumberIsInfinite) {
  if (NumberIsInfinite || __builtin_isnan(Part))
    return COPYSIGN(__builtin_isinf(Part) ? 1 : 0, Part);
  return Part;
}

static int COMPLEX(isInfinite)(REAL Re, REAL Im) {
  return __builtin_isinf(Re) || __builtin_isinf(Im);
}

/// Scale * (A + Bi) * (C + Di), on the directions of the two numbers.
static _Complex REAL COMPLEX(scaledProduct)(REAL Scale, REAL A, REAL B, REAL C,
                                            REAL D) {
  int Left = COMPLEX(isInfinite)(A, B), Right = COMPLEX(isInfinite)(C, D);
  REAL P = COMPLEX(direction)(A, Left), Q = COMPLEX(direction)(B, Left);
  REAL R = COMPLEX(direction)(C, Right), S = COMPLEX(direction)(D, Right);
  return __builtin_complex(Scale * (P * R - Q * S), Scale * (P * S + Q * R));
}

_Complex REAL COMPLEX(mul)(REAL A, REAL B, REAL C, REAL D) {
  REAL Re = A * C - B * D, Im = A * D + B * C;
  if (__builtin_isnan(Re) && __builtin_isnan(Im) &&
      (COMPLEX(isInfinite)(A, B) || COMPLEX(isInfinite)(C, D) ||
       COMPLEX(isInfinite)(A * C, B * D) || COMPLEX(isInfinite)(A * D, B * C)))
    return COMPLEX(scaledProduct)(__builtin_inff(), A, B, C, D);
  return __builtin_complex(Re, Im);
}

/// (A + Bi) / (C + Di), given what the formula made of it.
static _Complex REAL COMPLEX(settle)(REAL Re, REAL Im, REAL A, REAL B, REAL C,
                                     REAL D) {
  if (__builtin_isnan(Re) && __builtin_isnan(Im)) {
    REAL Infinity = COPYSIGN(__builtin_inff(), C);
    if (C == 0 && D == 0)
      return __builtin_complex(Infinity * A, Infinity * B);
    if (COMPLEX(isInfinite)(A, B) && __builtin_isfinite(C) &&
        __builtin_isfinite(D))
      return COMPLEX(scaledProduct)(__builtin_inff(), A, B, C, -D);
    // Halving keeps the sums finite, so that zero times them is zero.
    if (COMPLEX(isInfinite)(C, D) && __builtin_isfinite(A) &&
        __builtin_isfinite(B))
      return COMPLEX(scaledProduct)(0, A / 2, B / 2, C, -D);
  }
  return __builtin_complex(Re, Im);
}

#undef REAL
#undef COMPLEX
#undef COPYSIGN
