package dev.weir.core.input;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.core.sql.Type;
import java.io.IOException;
import java.io.Serializable;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Collects what a format saw in a column that it hands over as text, in which a scalar is spelled
 * as in the file and a list or an object is JSON. Typing uses it to choose a type.
 */
public final class ColumnShape implements Serializable {
  /** The member that holds the text of an XML element with attributes or children. */
  public static final String OWN_TEXT = "text";

  /** Matches text such as 1.234, which is a fraction in a number but may be thousands in text. */
  public static final Pattern LIKE_THOUSANDS = Pattern.compile("-?[1-9][0-9]{0,2}[.][0-9]{3}");

  private static final int MOST_MEMBERS = 500;
  private static final int DEEPEST = 8;

  public enum Kind {
    /** The value is text in a format that has no other types. */
    UNTYPED,
    STRING,
    /** The value is a string that is empty, or has a space at either end. */
    PADDED_STRING,
    NUMBER,
    BOOLEAN,
    LIST,
    OBJECT
  }

  private final boolean markup;

  private final ColumnShape column;
  private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
  private final Map<String, ColumnShape> members = new LinkedHashMap<>();
  private @Nullable ColumnShape element;
  private int membersOfColumn;
  private boolean unbounded;
  private boolean mayBeShifted;
  private boolean allNull;
  private boolean listed;
  private boolean hasNumbers;
  private boolean hasTimes;
  private boolean hasBooleans;
  private boolean hasNumberLikeThousands;
  private boolean hasTextLikeThousands;
  private boolean hasBareText;
  private @Nullable Type type;
  private @Nullable PlainValues plain;
  private final BitSet filesWithout = new BitSet();

  private ColumnShape(boolean markup, @Nullable ColumnShape column) {
    this.markup = markup;

    this.column = column == null ? this : column;
  }

  /** Returns a shape with no value yet. In markup, a list of one looks like its only element. */
  public static ColumnShape empty(boolean markup) {
    return new ColumnShape(markup, null);
  }

  /** Returns the shape of text whose source declares a type, but cannot vouch for each value. */
  public static ColumnShape of(Type type) {
    ColumnShape shape = empty(false);
    shape.type = type;
    if (type.kind() == Type.Kind.STRUCT) {
      type.members().forEach(member -> shape.members.put(member.name(), of(member.type())));
    } else if (type.isNested()) {
      shape.element = of(type.element());
    }
    return shape;
  }

  /** Returns the type that the source declared, if any. */
  public Optional<Type> type() {
    return Optional.ofNullable(type);
  }

  public void add(Kind kind) {
    kinds.add(kind);
  }

  /** Takes note of a value that is a number in its file. */
  public void addNumber(String text) {
    hasNumbers = true;
    hasNumberLikeThousands = hasNumberLikeThousands || isLikeThousands(text);
  }

  /** Takes note of a value that is text, in a file that can also hold numbers. */
  public void addText(String text) {
    hasTextLikeThousands = hasTextLikeThousands || isLikeThousands(text.strip());
    hasBareText = hasBareText || isBare(text.strip());
  }

  /** Takes note of a value that is a date or a time in its file, and is handed over in ISO 8601. */
  public void addTime() {
    hasTimes = true;
  }

  /** Takes note of a value that is a boolean in its file, and is handed over as true or false. */
  public void addBoolean() {
    hasBooleans = true;
  }

  /** Whether some value is a date or a time in its file, and so has no spelling. */
  public boolean hasTimes() {
    return hasTimes;
  }

  /** Whether some value is a boolean in its file, and so has no spelling. */
  public boolean hasBooleans() {
    return hasBooleans || kinds.contains(Kind.BOOLEAN);
  }

  /** Takes over what another shape has noted of the types of its scalars. */
  public void addScalarsOf(ColumnShape other) {
    kinds.addAll(other.kinds);
    hasTimes |= other.hasTimes;
    hasBooleans |= other.hasBooleans;
    hasNumbers |= other.hasNumbers;
    hasNumberLikeThousands |= other.hasNumberLikeThousands;
    hasTextLikeThousands |= other.hasTextLikeThousands;
    hasBareText |= other.hasBareText;
  }

  public static boolean isLikeThousands(String text) {
    int point = text.length() - 4;
    return point > 0 && text.charAt(point) == '.' && LIKE_THOUSANDS.matcher(text).matches();
  }

  /** Whether some value is a number in its file, and so has no spelling. */
  public boolean hasNumbers() {
    return hasNumbers || kinds.contains(Kind.NUMBER);
  }

  public boolean hasOnlyNumbers() {
    return type != null ? type.isNumber() : kinds.equals(EnumSet.of(Kind.NUMBER));
  }

  /** Whether some text starts and ends as a number without a unit does. */
  public boolean hasBareText() {
    return hasBareText;
  }

  public static boolean isBare(String text) {
    int first = text.startsWith("-") ? 1 : 0;
    return text.length() > first
        && Character.isDigit(text.charAt(first))
        && Character.isDigit(text.charAt(text.length() - 1));
  }

  /**
   * Whether a number and a text are both like 1.500. A format then hands a column that is declared
   * as a number over again, with a further zero behind such numbers, so that only text is like
   * that.
   */
  public boolean confusesNumbersWithText() {
    return hasNumberLikeThousands && hasTextLikeThousands;
  }

  public boolean hasTextLikeThousands() {
    return hasTextLikeThousands;
  }

  /** Takes note of the value that starts at the parser's token, whose own depth is 0. */
  public void add(JsonParser value, int depth) throws IOException {
    JsonToken token = value.currentToken();
    if (token.isStructStart() && (unbounded || depth >= DEEPEST)) {
      unbounded = true;
      value.skipChildren();
    } else if (token == JsonToken.START_ARRAY) {
      kinds.add(Kind.LIST);
      while (value.nextToken() != JsonToken.END_ARRAY) {
        element().add(value, markup ? depth : depth + 1);
      }
    } else if (token == JsonToken.START_OBJECT) {
      kinds.add(Kind.OBJECT);
      for (String key = value.nextFieldName(); key != null; key = value.nextFieldName()) {
        value.nextToken();
        addMember(key, value, depth + 1);
      }
    } else if (token != JsonToken.VALUE_NULL) {
      kinds.add(markup ? Kind.UNTYPED : scalar(value));
      if (token.isNumeric()) {
        addNumber(value.getText());
      } else {
        addText(value.getText());
      }
    }
  }

  private void addMember(String key, JsonParser value, int depth) throws IOException {
    ColumnShape member = members.get(key);
    if (member == null && column.membersOfColumn < MOST_MEMBERS) {
      column.membersOfColumn++;
      member = new ColumnShape(markup, column);
      members.put(key, member);
    }
    if (member == null) {
      unbounded = true;
      value.skipChildren();
    } else {
      member.add(value, depth);
    }
  }

  /** Returns the kind of the parser's token, which is a scalar other than null. */
  public static Kind scalar(JsonParser value) throws IOException {
    if (value.currentToken() != JsonToken.VALUE_STRING) {
      return value.currentToken().isNumeric() ? Kind.NUMBER : Kind.BOOLEAN;
    }
    char[] text = value.getTextCharacters();
    int first = value.getTextOffset();
    int last = first + value.getTextLength() - 1;
    return last < first || isSpace(text[first]) || isSpace(text[last])
        ? Kind.PADDED_STRING
        : Kind.STRING;
  }

  private static boolean isSpace(char c) {
    return c <= ' ' || c == '\u00A0';
  }

  boolean mayBeShifted() {
    return mayBeShifted;
  }

  public void setMayBeShifted() {
    mayBeShifted = true;
  }

  /**
   * Takes note that a file of the batch, counted from 0, lacks the column. Its rows have null
   * there.
   */
  public void addFileWithout(int file) {
    filesWithout.set(file);
  }

  /** Returns the files of the batch that lack the column. */
  public BitSet filesWithout() {
    return (BitSet) filesWithout.clone();
  }

  /** Takes note that the column is null in every record, and that no file gives it a type. */
  public void setAllNull() {
    allNull = true;
  }

  /** Whether the column has no value and no type of its own, so that it suits any type. */
  public boolean isAllNull() {
    return allNull;
  }

  /** Takes note that the files list their columns, although their format need not. */
  public void setListed() {
    listed = true;
  }

  /** Whether the files list their columns, so that an absent one is no null that was left out. */
  public boolean isListed() {
    return listed;
  }

  public boolean isMarkup() {
    return markup;
  }

  public @Nullable PlainValues plain() {
    return plain;
  }

  public void setPlain(PlainValues values) {
    plain = values;
  }

  public Set<Kind> kinds() {
    return Collections.unmodifiableSet(kinds);
  }

  public Map<String, ColumnShape> members() {
    return Collections.unmodifiableMap(members);
  }

  /** Returns the shape of a list's elements. In markup, they share this one with lone values. */
  public ColumnShape element() {
    if (element == null) {
      element = markup ? this : new ColumnShape(false, column);
    }
    return element;
  }

  /** Whether it is too deep or has too many keys for a type, as where the keys are data. */
  public boolean isUnbounded() {
    return unbounded;
  }

  public boolean isNested() {
    return unbounded || kinds.contains(Kind.LIST) || kinds.contains(Kind.OBJECT);
  }

  /**
   * A shape as an {@link ErasedCopy} stores it.
   *
   * @param facts the names of what is true of it, such as {@code all_null}
   */
  public record Stored(
      List<Kind> kinds,
      List<String> facts,
      @Nullable Type type,
      Map<String, Stored> members,
      @Nullable Stored element) {}

  /** Returns what is to be stored of it. Keys may be data, so only some members are kept. */
  Stored stored(Predicate<String> keepsMember) {
    Map<String, Stored> kept = new LinkedHashMap<>();
    members.forEach(
        (name, member) -> {
          if (keepsMember.test(name)) {
            kept.put(name, member.stored(keepsMember));
          }
        });
    Map<String, Boolean> facts = new TreeMap<>();
    facts.putAll(Map.of("markup", markup, "unbounded", unbounded, "shifted", mayBeShifted));
    facts.putAll(Map.of("all_null", allNull, "listed", listed, "numbers", hasNumbers));
    facts.putAll(Map.of("times", hasTimes, "booleans", hasBooleans, "bare_text", hasBareText));
    facts.put("number_like_thousands", hasNumberLikeThousands);
    facts.put("text_like_thousands", hasTextLikeThousands);
    facts.values().removeIf(isTrue -> !isTrue);
    return new Stored(
        List.copyOf(kinds),
        List.copyOf(facts.keySet()),
        type,
        kept,
        element == null || markup ? null : element.stored(keepsMember));
  }

  /** Returns the shape of a column that has had these shapes in different files. */
  static ColumnShape joining(List<Stored> parts) {
    ColumnShape shape = empty(parts.get(0).facts().contains("markup"));
    parts.forEach(shape::add);
    shape.allNull = parts.stream().allMatch(part -> part.facts().contains("all_null"));
    shape.listed = parts.stream().allMatch(part -> part.facts().contains("listed"));
    return shape;
  }

  private void add(Stored part) {
    List<String> facts = part.facts();
    kinds.addAll(part.kinds());
    type = type == null ? part.type() : type;
    unbounded |= facts.contains("unbounded");
    mayBeShifted |= facts.contains("shifted");
    hasNumbers |= facts.contains("numbers");
    hasTimes |= facts.contains("times");
    hasBooleans |= facts.contains("booleans");
    hasBareText |= facts.contains("bare_text");
    hasNumberLikeThousands |= facts.contains("number_like_thousands");
    hasTextLikeThousands |= facts.contains("text_like_thousands");
    part.members()
        .forEach(
            (name, member) ->
                members
                    .computeIfAbsent(name, unused -> new ColumnShape(markup, column))
                    .add(member));
    if (part.element() != null) {
      element().add(part.element());
    }
  }
}
