!mod$ v1 sum:b826514426bcaf7e
module m
contains
elemental function el(a,b)
real(4),intent(in)::a
real(4),intent(in),optional::b
real(4)::el
end
subroutine deep(s,x)
real(4)::s(1_8:4_8)
real(4),contiguous,optional::x(:)
end
subroutine plain(s,x)
real(4)::s(1_8:4_8)
real(4),optional::x(:)
end
subroutine work(n,s,x)
integer(4)::n
real(4)::s(1_8:4_8)
real(4),optional::x(1_8:int(n,kind=8))
end
end
