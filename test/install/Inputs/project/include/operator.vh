`define OPERATOR &
