module outer #(parameter W = 1) (input [W-1:0] a, b, output [W-1:0] y);
  inner u[W-1:0] (a, b, y);
endmodule
