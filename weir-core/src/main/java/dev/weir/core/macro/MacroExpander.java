package dev.weir.core.macro;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.config.SourceText;
import dev.weir.core.sql.SqlTokens;
import dev.weir.core.sql.SqlTokens.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the calls of macros in one piece of SQL. An argument is expanded where it is written and
 * never read again, so that no parameter can stand for a word of another text.
 */
final class MacroExpander {
  static final int MAX_DEPTH = 64;
  static final String TOO_DEEP =
      "macros are nested over " + MAX_DEPTH + " calls deep here. Use fewer.";

  /** This bounds the work and the result, by the characters that all steps together may copy. */
  private static final int MAX_COPIED = 2_000_000;

  /** PostgreSQL cuts a longer name, and a number may follow. */
  private static final int MAX_COLUMN_NAME = 58;

  private final Map<String, Macro> macros;
  private final Node sql;

  private long copied;
  private int depth;
  private int outermostCall;

  /**
   * The user's SQL, or the body of a macro with the arguments of one call.
   *
   * @param columnNames the names given so far to the columns of each SELECT
   */
  private record Frame(
      SourceText source,
      SqlTokens tokens,
      @Nullable Macro macro,
      List<Argument> arguments,
      Map<Integer, Set<String>> columnNames) {
    Frame(SourceText source, SqlTokens tokens, @Nullable Macro macro, List<Argument> arguments) {
      this(source, tokens, macro, arguments, new HashMap<>());
    }

    SqlRoles roles() {
      return new SqlRoles(tokens);
    }
  }

  private record Argument(SourceText source, SqlTokens tokens) {}

  MacroExpander(Map<String, Macro> macros, Node sql) {
    this.macros = macros;
    this.sql = sql;
  }

  SourceText expand() {
    SourceText source = sql.source();
    SqlTokens tokens = SqlTokens.of(source.text());
    return rewrite(
        new Frame(source, tokens, null, List.of()), 0, tokens.size(), 0, source.text().length());
  }

  /** Rewrites some tokens, without the comments before and after them. */
  private SourceText rewrite(Frame frame, int first, int end) {
    return rewrite(
        frame, first, end, frame.tokens().get(first).start(), frame.tokens().get(end - 1).end());
  }

  private SourceText rewrite(Frame frame, int first, int end, int fromOffset, int toOffset) {
    SqlTokens tokens = frame.tokens();
    SourceText.Builder out = new SourceText.Builder();
    int done = fromOffset;
    int at = first;
    while (at < end) {
      int parameter = frame.macro() == null ? -1 : frame.macro().parameterAt(at);
      Macro called = macros.get(tokens.key(at));
      int last = at;
      if (parameter >= 0 || (called != null && frame.roles().isCall(at))) {
        out.copy(frame.source(), done, tokens.get(at).start());
        int before = out.length();
        if (parameter >= 0) {
          addArgument(out, frame, at, frame.arguments().get(parameter));
        } else if (called != null) {
          addCall(out, frame, at, called);
          last = tokens.partner(at + 1);
        }
        count(out.length() - before);
        done = tokens.get(last).end();
      }
      at = last + 1;
    }
    return out.copy(frame.source(), done, toOffset).build();
  }

  private void addArgument(SourceText.Builder out, Frame frame, int at, Argument argument) {
    SqlRoles roles = frame.roles();
    // Only a literal can follow INTERVAL without brackets.
    boolean isAmount =
        frame.tokens().is(at - 1, "interval")
            && !argument.tokens().is(0, Kind.NUMBER)
            && !argument.tokens().is(0, Kind.STRING);
    boolean isBare =
        (new SqlRoles(argument.tokens()).isOperand() && !isAmount)
            || roles.isType(at)
            || roles.isUnit(at)
            || (roles.isSetApart(at) && !new SqlRoles(argument.tokens()).isQuery(0));
    add(out, argument.source(), isBare, frame, at);
  }

  private void addCall(SourceText.Builder out, Frame frame, int at, Macro macro) {
    SqlTokens tokens = frame.tokens();
    int offset = tokens.get(at).start();
    outermostCall = depth == 0 ? offset : outermostCall;
    if (++depth > MAX_DEPTH) {
      throw sql.errorAt(sql.source().placeOf(outermostCall), TOO_DEEP);
    }
    List<Argument> arguments = arguments(frame, at, macro);
    SourceText body =
        macro.body().calledFrom(frame.source(), offset, macro.name(), macro.definition());
    count(body.text().length());
    SourceText expanded =
        rewrite(
            new Frame(body, macro.tokens(), macro, arguments),
            0,
            macro.tokens().sizeWithoutEnding());
    depth--;
    // A call of a function stays bare, so that OVER or FILTER can follow it.
    boolean isBare =
        frame.roles().isType(at) || new SqlRoles(SqlTokens.of(expanded.text())).isBracketed();
    add(out, expanded, isBare, frame, at);
    int close = tokens.partner(at + 1);
    int select = frame.roles().selectOfUnnamed(at, close);
    if (select >= 0) {
      Set<String> taken = frame.columnNames().computeIfAbsent(select, unused -> new HashSet<>());
      String gap = tokens.is(close + 1, Kind.WORD) ? " " : "";
      out.insert(
          " AS " + Names.firstFree(columnName(tokens, at, close), taken::add) + gap,
          frame.source(),
          offset);
    }
  }

  private List<Argument> arguments(Frame frame, int at, Macro macro) {
    SqlTokens tokens = frame.tokens();
    if (!tokens.is(tokens.partner(at + 1), ")")) {
      throw error(frame, at, "the bracket after " + macro.name() + " is not closed.");
    }
    List<Integer> separators = frame.roles().separators(at + 1);
    if (separators.size() - 1 != macro.parameters().size()) {
      throw error(
          frame,
          at,
          "the macro %s at %s takes %s, and this call gives %d."
              .formatted(
                  macro,
                  macro.definition().key().location(),
                  Plural.of(macro.parameters().size(), "argument"),
                  separators.size() - 1));
    }
    List<Argument> arguments = new ArrayList<>();
    for (int i = 0; i < macro.parameters().size(); i++) {
      int first = separators.get(i) + 1;
      if (first == separators.get(i + 1) || tokens.is(first + 1, ":=", "=>")) {
        throw error(frame, first, "give each argument of " + macro + " as a value, in that order.");
      }
      SourceText value = rewrite(frame, first, separators.get(i + 1));
      count(value.text().length());
      SqlTokens words = SqlTokens.of(value.text());
      NameCapture capture = new NameCapture(macro, i);
      Optional<String> clash = capture.find(words);
      if (clash.isPresent()) {
        throw error(frame, first, clash.get());
      }
      Supplier<SourceText.Place> place = () -> frame.source().placeOf(tokens.get(first).start());
      arguments.add(new Argument(value.passing(capture.passed(words, place)), words));
    }
    return arguments;
  }

  private static void add(
      SourceText.Builder out, SourceText part, boolean isBare, Frame frame, int at) {
    int offset = frame.tokens().get(at).start();
    out.insert(isBare ? "" : "(", frame.source(), offset)
        .copy(part)
        .insert(isBare ? "" : ")", frame.source(), offset);
  }

  /**
   * Names {@code dollars(o.amount)} {@code dollars_amount}, which needs no quotes on any engine.
   */
  private static String columnName(SqlTokens tokens, int first, int last) {
    List<String> words = new ArrayList<>();
    for (int at = first; at < last; at++) {
      if (!tokens.is(at + 1, ".") && !tokens.is(at, Kind.SIGN) && !tokens.is(at, Kind.STRING)) {
        words.add(tokens.is(at, Kind.NUMBER) ? tokens.key(at) : tokens.name(at));
      }
    }
    String name = String.join("_", words).replaceAll("\\W+", "_");
    return name.substring(0, Math.min(name.length(), MAX_COLUMN_NAME));
  }

  private void count(int characters) {
    copied += characters;
    if (copied > MAX_COPIED) {
      throw sql.errorAt(
          sql.source().placeOf(outermostCall),
          "expanding the macros up to here takes over "
              + Plural.of(MAX_COPIED, "character")
              + ". A macro that uses a parameter or another macro twice doubles the SQL at each"
              + " level. Compute the inner value as a column first.");
    }
  }

  private WeirException error(Frame frame, int at, String message) {
    return sql.errorAt(frame.source().placeOf(frame.tokens().get(at).start()), message);
  }
}
