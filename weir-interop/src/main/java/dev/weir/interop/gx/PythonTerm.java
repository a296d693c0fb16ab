package dev.weir.interop.gx;

import java.util.List;

/**
 * A node of a parsed Python expression, such as a row condition or a {@code $PARAMETER} formula.
 *
 * @param text the name, the value, the operator, or the name of what is called
 * @param depth the number of levels from this node down
 * @param size the number of terms from this node down
 */
record PythonTerm(Kind kind, String text, List<PythonTerm> operands, int depth, long size) {

  enum Kind {
    NAME,
    NUMBER,
    TEXT,
    BOOLEAN,
    NONE,
    LIST,
    OPERATOR,
    FUNCTION,
    /** Its first operand is the receiver, and its text may be a path such as {@code str.len}. */
    METHOD,
    /** This is an argument given by name. */
    KEYWORD
  }

  static PythonTerm of(Kind kind, String text, List<PythonTerm> operands) {
    int depth = 0;
    long size = 1;
    for (PythonTerm operand : operands) {
      depth = Math.max(depth, operand.depth);
      size += operand.size;
    }
    return new PythonTerm(kind, text, List.copyOf(operands), depth + 1, size);
  }

  PythonTerm operand(int index) {
    return operands.get(index);
  }

  boolean is(Kind wanted, String spelled) {
    return kind == wanted && text.equals(spelled);
  }
}
