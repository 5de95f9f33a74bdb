`include "operator.vh"
module inner(input a, b, output y);
  assign y = a `OPERATOR b;
endmodule
