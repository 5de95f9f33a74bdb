// An 8-bit arithmetic unit. Encrypted, it hides the operation as well as the operands.

module saturating_add #(parameter WIDTH = 8) (
    input  [WIDTH-1:0] a,
    input  [WIDTH-1:0] b,
    output [WIDTH-1:0] sum
);
  wire [WIDTH:0] whole = a + b;
  assign sum = whole[WIDTH] ? {WIDTH{1'b1}} : whole[WIDTH-1:0];
endmodule

module alu (
    input      [2:0] op,
    input      [7:0] a,
    input      [7:0] b,
    output reg [7:0] result,
    output           zero
);
  wire [7:0] saturated;
  saturating_add #(.WIDTH(8)) adder (.a(a), .b(b), .sum(saturated));

  always @* begin
    case (op)
      3'd0: result = a + b;
      3'd1: result = a - b;
      3'd2: result = a * b;
      3'd3: result = saturated;
      3'd4: result = a & b;
      3'd5: result = a ^ b;
      3'd6: result = a << b[2:0];
      3'd7: result = $signed(a) < $signed(b) ? a : b;
    endcase
  end

  assign zero = result == 0;
endmodule
