//! The Fortran that calls each function of the library. `case.f90` says what its variables are.

/// A type whose arrays are tried.
pub struct Kind {
    pub name: &'static str,
    pub declaration: &'static str,
    /// Makes an element of the reals `x` and `y`.
    pub from_reals: &'static str,
    /// Makes a `complex(8)` of the element `e`.
    pub to_complex: &'static str,
    pub cases: &'static [&'static str],
}

const fn number(name: &'static str, declaration: &'static str, cases: &'static [&'static str]) -> Kind {
    let from_reals = match name.as_bytes()[0] {
        b'i' => "int(merge(4 * x, 0d0, abs(x) < 30))",
        b'r' => "x",
        _ => "cmplx(merge(x, 0d0, abs(x) < 30), merge(y, 0d0, abs(y) < 30), 8)",
    };
    Kind { name, declaration, from_reals, to_complex: "e", cases }
}

const fn logical(name: &'static str, declaration: &'static str) -> Kind {
    Kind { name, declaration, from_reals: "x > -2", to_complex: "merge(1, 0, logical(e))", cases: &[LOGICALS, FINDING] }
}

pub const KINDS: [Kind; 12] = [
    number("i1", "integer(1)", &[ARITHMETIC, ORDERED, BITS, MOVING]),
    number("i2", "integer(2)", &[ARITHMETIC, ORDERED, BITS]),
    number("i4", "integer(4)", &[ARITHMETIC, ORDERED, BITS, MIXED, FINDING, INQUIRING]),
    number("i8", "integer(8)", &[ARITHMETIC, ORDERED, BITS, MIXED]),
    number("r4", "real(4)", &[ARITHMETIC, ORDERED, REALS, MIXED]),
    number("r8", "real(8)", &[ARITHMETIC, ORDERED, REALS, MIXED, FINDING, MOVING, ASSIGNING, OVERLAPPING]),
    number("c4", "complex(4)", &[ARITHMETIC, COMPLEXES, MIXED, OVERLAPPING]),
    number("c8", "complex(8)", &[ARITHMETIC, COMPLEXES, MIXED, FINDING]),
    logical("l1", "logical(1)"),
    logical("l4", "logical(4)"),
    Kind {
        name: "text",
        declaration: "character(3)",
        from_reals: "merge('a', ' ', x > 0) // merge('b', ' ', y > 0) // merge('a', ' ', x > y)",
        to_complex: "ichar(e(1:1)) + 256 * ichar(e(2:2)) + 65536 * ichar(e(3:3))",
        cases: &[STRINGS, FINDING, MOVING, ASSIGNING, OVERLAPPING],
    },
    Kind {
        name: "cell",
        declaration: "type(cell)",
        from_reals: "made_cell(x, y)",
        to_complex: "cell_digest(e)",
        cases: &[STRUCTURES, ASSIGNING],
    },
];

// Each line is a case. One that starts with `~` may differ in its last bits.

const ARITHMETIC: &str = "\
call put(sum(a)); call put(sum(a, mask=ma)); call put(sum(v, 1, flag))
call put(sum(a, d)); call put(sum(a, d, ma)); call put(sum(b, 2, flag))
~call put(product(v)); call put(product(v, mask=mv))
~call put(product(a, d)); call put(product(a, d, ma))
call put(dot_product(v, w))
call put(matmul(b, c)); call put(matmul(v, b)); call put(matmul(c, v))
call put(matmul(transpose(b), b))";

const ORDERED: &str = "\
call put(maxval(a)); call put(maxval(a, mask=ma)); call put(minval(a)); call put(minval(a, mask=ma))
call put(maxval(a, d)); call put(maxval(a, d, ma)); call put(minval(a, d)); call put(minval(a, d, ma))
call put(maxloc(a, back=flag)); call put(maxloc(a, mask=ma, back=flag)); call put(maxloc(v, 1, back=flag))
call put(minloc(a, back=flag)); call put(minloc(a, mask=ma, back=flag, kind=8)); call put(minloc(b, mask=flag))
call put(maxloc(a, d, ma, back=flag)); call put(minloc(a, d, back=flag, kind=2))";

const BITS: &str = "\
call put(iall(a, mask=ma)); call put(iany(a)); call put(iparity(a, mask=ma))
call put(iall(a, d)); call put(iany(a, d, ma)); call put(iparity(a, d))";

const MIXED: &str = "\
call put(matmul(b, int(positions, 4))); call put(matmul(b, int(positions, 8))); call put(matmul(b, real(positions, 4)))
call put(matmul(b, real(positions, 8))); call put(matmul(b, cmplx(positions, 1, 4))); call put(matmul(b, cmplx(positions, 1, 8)))
call put(dot_product(v, shifts(:size(v)))); call put(findloc(a, 1)); call put(findloc(v, 0.5d0, 1))";

const FINDING: &str = "\
call put(findloc(a, s, back=flag)); call put(findloc(a, s, mask=ma, back=flag, kind=1))
call put(findloc(a, s, d, back=flag)); call put(findloc(a, s, d, ma)); call put(findloc(v, s, 1))";

const LOGICALS: &str = "\
call put(all(a)); call put(any(a)); call put(count(a)); call put(parity(a))
call put(all(a, d)); call put(any(a, d)); call put(count(a, d, 8)); call put(parity(a, d))
call put(dot_product(v, w)); call put(matmul(b, c)); call put(matmul(transpose(b), b))";

const REALS: &str = "\
~call put(norm2(a)); call put(norm2(a, d)); if (e /= f .and. e /= -f) call put(norm2([e, f, s]))
if (f /= 0) call put(mod(e, f))
if (f /= 0) call put(modulo(e, f))
if (s /= 0) call put(mod(v, s)); if (s /= 0) call put(modulo(v, s))
call put(exponent(e)); call put(fraction(e)); call put(spacing(e)); call put(rrspacing(e))
call put(scale(e, 40 * n)); call put(set_exponent(e, n)); call put(nearest(e, -1.0))
~call put(erfc_scaled(abs(e))); call put(erfc_scaled(s)); call put(s ** int(n, 8))";

const COMPLEXES: &str = "\
~if (f /= 0) call put(e / f); call put(abs(e)); call put(sqrt(e)); call put(sqrt(s))
~if (s /= 0) call put(v / s); call put(exp(s)); call put(log(e)); call put(log(s))
~if (s /= 0) call put(s ** n); if (s /= 0) call put(s ** int(n, 8)); if (s /= 0) call put(s ** (v / 4))
~call put(sin(s)); call put(cos(s)); call put(tan(s)); call put(sinh(s)); call put(cosh(s)); call put(tanh(s))
~call put(asin(v)); call put(acos(v)); call put(atan(v)); call put(asinh(v)); call put(acosh(v)); call put(atanh(v))";

const MOVING: &str = "\
call put(transpose(b)); call put(spread(b, d, n)); call put(spread(s, 1, n))
call put(reshape(a, [size(a, 3), size(a, 1) * size(a, 2)])); call put(reshape(v, [2, 3, 2], [s, s], [d, 6 - d - next, next]))
call put(cshift(v, n)); call put(cshift(a, n, d)); call put(cshift(b, shifts(:size(b, 1)), 2))
call put(eoshift(v, n)); call put(eoshift(v, n, s)); call put(eoshift(a, n, dim=d)); call put(eoshift(b, shifts(:size(v)), v, 2))
call put(pack(a, ma)); call put(pack(b, flag)); call put(pack(v, mv, w)); call put(unpack(w, mv, s)); call put(unpack(v, mv, w))
call put(transfer(a, [s])); call put(transfer(a, [s], size(a) / 2)); if (size(a) > 0) call put(transfer(a, s))";

const ASSIGNING: &str = "\
x = b; call put(x); x = c; call put(x); x = s; call put(x)
y = [(s, v(:i), i = 1, size(v))]; call put(y); y = y(2:); call put(y)
y = [v, w]; call rotate_contiguous(y(::2), size(v)); call put(y)
y = v; forall (i = 1:size(v), mv(i)) y(:i) = y(i:1:-1); call put(y)
y = v; at = [(size(v) + 1 - i, i = 1, size(v))]; where (mv) y(at) = y; call put(y)
allocate(x, source=b); allocate(y, mold=v); y(:) = s; call put(x); call put(y); allocate(y(3), stat=i); call put(i)
allocate(y(n:3), stat=i); call put(i); call put(lbound(y)); deallocate(y, stat=i); deallocate(y, stat=i); call put(i)
y = v; call move_alloc(y, z); call put(z); call put(allocated(y))
allocate(p(n:2), source=s); call put(p); q => p; call put(associated(q, p)); call put(associated(q, p(::2))); deallocate(p)
allocate(p, mold=v); call put(size(p)); deallocate(p); allocate(p(abs(n))); call put(size(p)); deallocate(p)";

const INQUIRING: &str = "\
call put(is_contiguous(a)); call put(size(a, d)); call put(lbound(a, d)); call put(ubound(a, d))
call put(inquired(a)); call put(inquired(v))
at = [(size(v) + 1 - i, i = 1, size(v))]; forall (i = 1:size(v)) at(at(i)) = at(i) + i; call put(at)";

const STRINGS: &str = "\
call put(index(s, e(:abs(n) / 2), flag)); call put(scan(s, e(:1), flag)); call put(verify(s, e(:2), flag)); call put(s < e(:2))
call put(trim(s) // 'xyz'); call put(adjustl(a)); call put(adjustr(s)); call put(len(repeat(s, abs(n))))
call put(repeat(s(:2), abs(n)) // 'xyz'); call put(maxloc(a, back=flag)); call put(minloc(a, mask=ma)); call put(maxloc(a, d))
call put(strings_resized(v, abs(n)))";

const STRUCTURES: &str = "\
call put(transpose(b)); call put(spread(v, 1, n)); call put(cshift(v, n)); call put(pack(a, ma))
call put(list_digest(abs(n) * 3)); call put(polymorphic_digest(n))";

/// The host's runtime crashes on these for structures with allocatable components.
const OVERLAPPING: &str = "\
x = b; call overwrite(x(:, 2:), x(:, :size(x, 2) - 1)); call put(x)
x = b; call overwrite(x(size(x, 1):1:-1, :), x); call put(x)
y = [v, w]; call overwrite_vector(y(2:), y(:size(y) - 1)); call overwrite_vector(y(:size(y) - 1), y(2:)); call put(y)
y = [v, w]; call overwrite_vector(y(size(y):2:-1), y(size(y) - 1:1:-1)); call put(y)";
