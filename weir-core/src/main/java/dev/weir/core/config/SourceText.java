package dev.weir.core.config;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Holds a text that knows where each of its characters was written, also after it is rewritten. */
public final class SourceText {
  private final String text;
  private final IntFunction<Place> places;
  private final Set<Node.Entry> macros;
  private final Set<PassedColumn> passed;

  /**
   * A column that a call passes without its table into a macro's query on {@code table}. If that
   * table has such a column too, the query would read its own.
   */
  public record PassedColumn(String column, String table, String macro, Place place) {}

  /**
   * Says where a character was written.
   *
   * @param location such as {@code tables/revenue.sql:3:8}
   * @param calls the macro calls that brought it here, the innermost first
   */
  public record Place(String location, List<String> calls) {
    static Place in(String file, String content, int offset) {
      int line = 1;
      int lineStart = content.startsWith("\uFEFF") ? Math.min(1, offset) : 0;
      for (int i = 0; i < offset; i++) {
        char each = content.charAt(i);
        if (each == '\n' || (each == '\r' && !content.startsWith("\n", i + 1))) {
          line++;
          lineStart = i + 1;
        }
      }
      int column = content.codePointCount(lineStart, offset) + 1;
      return new Place(file + ":" + line + ":" + column, List.of());
    }

    /** Words a message about this place, without the location that goes before it. */
    public String within(String message) {
      return calls.isEmpty() ? message : String.join(", ", calls) + ": " + message;
    }

    @Override
    public String toString() {
      return calls.isEmpty() ? location : location + ", " + String.join(", ", calls);
    }
  }

  SourceText(String text, IntFunction<Place> places, Set<Node.Entry> macros) {
    this(text, places, macros, Set.of());
  }

  private SourceText(
      String text, IntFunction<Place> places, Set<Node.Entry> macros, Set<PassedColumn> passed) {
    this.passed = passed;
    this.text = text;
    this.places = places;
    this.macros = macros;
  }

  public String text() {
    return text;
  }

  /** Returns the definitions of the macros that were expanded in it. */
  public Set<Node.Entry> macros() {
    return Collections.unmodifiableSet(macros);
  }

  public Set<PassedColumn> passed() {
    return Collections.unmodifiableSet(passed);
  }

  /** Returns this argument of a macro, with the columns that it passes into the macro's queries. */
  public SourceText passing(List<PassedColumn> columns) {
    Set<PassedColumn> all = new LinkedHashSet<>(passed);
    all.addAll(columns);
    return new SourceText(text, places, macros, all);
  }

  /** Returns the place of a character. What is missing at the end is placed at the last one. */
  public Place placeOf(int offset) {
    return places.apply(Math.max(0, Math.min(offset, text.stripTrailing().length() - 1)));
  }

  /** Returns the body of a macro as it stands in one call, which begins at this offset. */
  public SourceText calledFrom(SourceText caller, int offset, String name, Node.Entry macro) {
    IntFunction<Place> called =
        at -> {
          Place call = caller.placeOf(offset);
          String step = "in the macro " + name + ", called at " + call.location();
          return new Place(
              placeOf(at).location(),
              Stream.concat(Stream.of(step), call.calls().stream()).toList());
        };
    return new SourceText(text, called, Set.of(macro));
  }

  /** Replaces each match. The new characters take the place of the match's first. */
  public SourceText replace(Pattern pattern, Function<MatchResult, String> replacement) {
    Builder out = new Builder();
    int done = 0;
    for (MatchResult found : pattern.matcher(text).results().toList()) {
      out.copy(this, done, found.start()).insert(replacement.apply(found), this, found.start());
      done = found.end();
    }
    return out.copy(this, done, text.length()).build();
  }

  /** Puts a text together from parts of others. */
  public static final class Builder {
    private final StringBuilder text = new StringBuilder();
    private final List<Part> parts = new ArrayList<>();
    private final Set<Node.Entry> macros = new LinkedHashSet<>();
    private final Set<PassedColumn> passed = new LinkedHashSet<>();

    // A part keeps only the places of its source, so that the texts between steps can be freed.
    private record Part(int start, IntFunction<Place> source, int offset, boolean isCopy) {}

    public Builder copy(SourceText source) {
      return copy(source, 0, source.text.length());
    }

    public Builder copy(SourceText source, int start, int end) {
      parts.add(new Part(text.length(), source.places, start, true));
      macros.addAll(source.macros);
      passed.addAll(source.passed);
      text.append(source.text, start, end);
      return this;
    }

    /** Adds characters that nobody wrote, on account of the one at this offset. */
    public Builder insert(String added, SourceText source, int offset) {
      parts.add(new Part(text.length(), source.places, offset, false));
      text.append(added);
      return this;
    }

    public int length() {
      return text.length();
    }

    public SourceText build() {
      return new SourceText(text.toString(), placesOf(List.copyOf(parts)), macros, passed);
    }

    private static IntFunction<Place> placesOf(List<Part> parts) {
      return at -> {
        int index = parts.size() - 1;
        while (parts.get(index).start() > at) {
          index--;
        }
        Part part = parts.get(index);
        return part.source().apply(part.offset() + (part.isCopy() ? at - part.start() : 0));
      };
    }
  }
}
