package dev.weir.core.config;

import com.google.errorprone.annotations.FormatMethod;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Holds a value of a YAML or JSON file with its location, so that errors can point at it. */
public final class Node {
  public enum Kind {
    NULL,
    BOOLEAN,
    NUMBER,
    TEXT,
    LIST,
    MAP
  }

  /**
   * Says when {@link #text()} gives the values of environment variables in place of their names.
   */
  public enum Filling {
    ALWAYS,
    /** The variables are filled in only if all of them are set. */
    IF_SET,
    /** The text keeps the names, as for a password. Numbers, choices and {@link #filled} do not. */
    ON_REQUEST
  }

  private static final Pattern DURATION = Pattern.compile("([0-9]{1,9}) ?(ms|s|m|h|d)");
  private static final int MAX_EXPONENT = 400;
  private static final String NOT_SHOWN = "(not shown, as it may be a secret)";

  private final String location;
  private final Kind kind;
  // The text is kept as it was written, so that 007 and 1.10 stay what they are.
  private final String text;
  private final List<Node> items;
  private final Map<String, Entry> entries;
  // These two are set only by with(), on the copy that it makes.
  private @Nullable Environment environment;
  private Filling filling = Filling.ON_REQUEST;

  private boolean isSecret;

  // These are set only while the node is made.
  private @Nullable IntFunction<SourceText.Place> places;
  private @Nullable SourceText expansion;
  private @Nullable String file;

  public record Entry(Node key, Node value) {
    public String name() {
      return key.text();
    }
  }

  private Node(
      String location, Kind kind, String text, List<Node> items, Map<String, Entry> entries) {

    this.location = location;
    this.kind = kind;
    this.text = text;
    this.items = items;
    this.entries = entries;
  }

  public static Node scalar(String location, Kind kind, String text) {
    return new Node(location, kind, text, List.of(), Map.of());
  }

  /** Returns the whole content of a file, which errors call {@code name}, as one text. */
  public static Node file(String name, String content) {
    Node whole =
        scalar(name, Kind.TEXT, content)
            .placedBy(offset -> SourceText.Place.in(name, content, offset));
    whole.file = name;
    return whole;
  }

  public static Node list(String location, List<Node> items) {
    return new Node(location, Kind.LIST, "", List.copyOf(items), Map.of());
  }

  public static Node map(String location, List<Entry> entries) {
    Map<String, Entry> byKey = new LinkedHashMap<>();
    for (Entry entry : entries) {
      if (byKey.put(entry.key().text(), entry) != null) {
        throw entry.key().error("the key '" + entry.key().text() + "' appears twice. Keep one.");
      }
    }
    return new Node(location, Kind.MAP, "", List.of(), byKey);
  }

  /** Converts plain maps, lists and values, in which nodes may be mixed, to nodes at one place. */
  public static Node of(String location, @Nullable Object value) {
    if (value instanceof Node given) {
      return given;
    }
    if (value instanceof List<?> items) {
      return list(location, items.stream().map(item -> of(location, item)).toList());
    }
    if (value instanceof Map<?, ?> members) {
      List<Entry> entries = new ArrayList<>();
      members.forEach(
          (key, member) -> entries.add(new Entry(of(location, key), of(location, member))));
      return map(location, entries);
    }
    Kind kind =
        value instanceof Boolean ? Kind.BOOLEAN : value instanceof Number ? Kind.NUMBER : Kind.TEXT;
    return scalar(location, value == null ? Kind.NULL : kind, String.valueOf(value));
  }

  /** Returns another value at this one's place, so that errors about it still point here. */
  public Node withValue(Object value) {
    return of(location, value);
  }

  /** Returns this value with environment variables in it. Messages still show their names. */
  public Node with(Environment variables, Filling when) {
    if (kind != Kind.LIST && kind != Kind.MAP && !text.contains("${")) {
      return this;
    }
    Map<String, Entry> members = new LinkedHashMap<>();
    entries.forEach(
        (key, entry) ->
            members.put(key, new Entry(entry.key(), entry.value().with(variables, when))));
    List<Node> elements = items.stream().map(item -> item.with(variables, when)).toList();
    Node filled = copy(elements, members);
    filled.environment = variables;
    filled.filling = when;
    return filled;
  }

  /** Returns this SQL with another {@link #text()}. It is still {@link #written()} as before. */
  public Node expandedTo(SourceText sql) {
    Node expanded = copy(items, entries);
    expanded.expansion = sql;
    return expanded;
  }

  /** Returns this map with another value under a key, if it has a value there. */
  public Node changing(String key, UnaryOperator<Node> change) {
    return get(key).map(value -> replacing(key, key, change.apply(value))).orElse(this);
  }

  /** Returns this map with another key and value in the place of a key. */
  public Node replacing(String key, String newKey, Node value) {
    Map<String, Entry> members = new LinkedHashMap<>();
    for (Entry entry : entries()) {
      Entry kept =
          entry.name().equals(key) ? new Entry(entry.key().withValue(newKey), value) : entry;
      members.put(kept.name(), kept);
    }
    return copy(items, members);
  }

  private Node copy(List<Node> elements, Map<String, Entry> members) {
    Node copy = new Node(location, kind, text, elements, members);
    copy.environment = environment;
    copy.filling = filling;
    copy.isSecret = isSecret;
    copy.places = places;
    copy.expansion = expansion;
    copy.file = file;
    return copy;
  }

  /** Says where each character was written. Call it only before the node is shared. */
  Node placedBy(IntFunction<SourceText.Place> finder) {
    places = finder;
    return this;
  }

  /** Returns the name of the file whose whole content this is. */
  public Optional<String> wholeFile() {
    return Optional.ofNullable(file);
  }

  /** Returns {@link #text()} with the place of each of its characters. */
  public SourceText source() {
    if (expansion != null) {
      return expansion;
    }
    SourceText written =
        new SourceText(
            written(),
            places != null ? places : unused -> new SourceText.Place(location, List.of()),
            Set.of());
    return environment == null || text().equals(text)
        ? written
        : environment.resolve(this, written);
  }

  /** Returns the definitions of the macros that {@link #text()} has expanded. */
  public Set<Entry> macros() {
    return expansion == null ? Set.of() : expansion.macros();
  }

  public String location() {
    return location;
  }

  public Kind kind() {
    return kind;
  }

  public boolean isNull() {
    return kind == Kind.NULL;
  }

  /** Returns an error at this location. A secret that the message quotes is taken out. */
  public WeirException error(String message) {
    return WeirException.invalidAt(location, shown(message));
  }

  @FormatMethod
  public WeirException error(String format, @Nullable Object... values) {
    return error(String.format(format, values));
  }

  /** Returns an error at one character of the {@link #source()}. */
  public WeirException errorAt(SourceText.Place place, String message) {
    return WeirException.invalidAt(place.location(), place.within(shown(message)));
  }

  private String shown(String message) {
    return hideVariables(mayBeSecret() ? message.replace("'" + text + "'", NOT_SHOWN) : message);
  }

  /** Returns a message with the names of this value's variables in place of their values. */
  public String hideVariables(String message) {
    String hidden = environment == null ? message : environment.hideQuoted(this, message);
    for (Entry macro : macros()) {
      hidden = macro.value().hideVariables(hidden);
    }
    return hidden;
  }

  /** Keeps errors from quoting this value. Only the parser calls it, before the node is shared. */
  Node secret() {
    isSecret = true;
    return this;
  }

  /** Tells by its place and its text whether the value may be or hold a password. */
  public boolean mayBeSecret() {
    return (isSecret && !text.matches("\\$\\{env:\\w+}")) || SecretDetector.mayBeIn(text);
  }

  public WeirException expected(String what) {
    if (filling == Filling.IF_SET) { // An unset variable is the real cause.
      var unused = value();
    }
    String found =
        switch (kind) {
          case NULL -> "nothing";
          case LIST -> "a list";
          case MAP -> "a map";
          case BOOLEAN, NUMBER, TEXT -> "'" + text + "'";
        };
    return error("expected " + what + ", found " + found + ".");
  }

  /**
   * Returns a scalar's text, with its macros and the variables that its {@link Filling} fills in.
   */
  public String text() {
    if (expansion != null) {
      return expansion.text();
    }
    String written = written();
    return environment != null
            && (filling == Filling.ALWAYS
                || (filling == Filling.IF_SET && environment.canResolve(written)))
        ? value()
        : written;
  }

  /** Returns a scalar's text with all variables filled in. Do not use it for a secret. */
  public String filled() {
    var unused = written();
    return value();
  }

  private String value() {
    return environment == null || kind != Kind.TEXT ? text : environment.resolveStrictly(this);
  }

  /** Returns a scalar's text as it was written, with the names of its variables. */
  public String written() {
    if (kind == Kind.NULL || kind == Kind.LIST || kind == Kind.MAP) {
      throw expected("a single value");
    }
    return text;
  }

  /** Works as {@link #text()}, but takes a word such as {@code null} as text too. */
  public String spelling() {
    return isNull() ? text : text();
  }

  public boolean bool() {
    if (kind != Kind.BOOLEAN && (environment == null || !value().matches("(?i)true|false"))) {
      throw expected("true or false");
    }
    return Boolean.parseBoolean(value());
  }

  /** Returns the number that this value spells, in quotes or not. */
  public Optional<BigDecimal> asNumber() {
    try {
      // An enormous exponent would cost minutes to expand.
      return Optional.of(new BigDecimal(value()))
          .filter(number -> Math.abs(number.scale()) < MAX_EXPONENT);
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  /** Works as {@link #asNumber}, but also reads infinity as Python's JSON and YAML spell it. */
  public Optional<Double> asDouble() {
    boolean isInfinite =
        text.length() < 10 && text.toLowerCase(Locale.ROOT).matches("[+-]?(?:infinity|\\.inf)");
    return isInfinite
        ? Optional.of(text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY)
        : asNumber().map(BigDecimal::doubleValue);
  }

  public BigDecimal number() {
    return asNumber().orElseThrow(() -> expected("a number"));
  }

  public long count() {
    return asNumber()
        .filter(
            number ->
                number.signum() >= 0
                    && number.compareTo(BigDecimal.valueOf(number.longValue())) == 0)
        .orElseThrow(() -> expected("a whole number from 0 up"))
        .longValue();
  }

  public Duration duration() {
    Matcher parts = DURATION.matcher(value().equals("0") ? "0s" : value());
    if (!parts.matches()) {
      throw expected("a length of time such as 500ms, 2s, 10m, 12h or 7d");
    }
    ChronoUnit unit =
        switch (parts.group(2)) {
          case "ms" -> ChronoUnit.MILLIS;
          case "s" -> ChronoUnit.SECONDS;
          case "m" -> ChronoUnit.MINUTES;
          case "h" -> ChronoUnit.HOURS;
          default -> ChronoUnit.DAYS;
        };
    return Duration.of(Long.parseLong(parts.group(1)), unit);
  }

  /** Returns the text, which must be a known one. An error calls it {@code what}. */
  public String oneOf(String what, Collection<String> known) {
    if (!known.contains(filled())) {
      throw error("unknown " + what + " '" + text + "'. " + Names.suggest(text, known));
    }
    return value();
  }

  public <E extends Enum<E>> E oneOf(String what, Class<E> choices) {
    return Names.constant(choices, oneOf(what, Names.all(choices)));
  }

  /** Returns a list's items. A null counts as an empty list. */
  public List<Node> items() {
    if (kind != Kind.LIST && kind != Kind.NULL) {
      throw expected("a list");
    }
    return items;
  }

  public List<Node> oneOrMore() {
    if (kind == Kind.LIST && items.isEmpty()) {
      throw error("the list is empty. Give at least one value.");
    }
    return kind == Kind.LIST ? items : List.of(this);
  }

  /** Returns a map's entries. A null counts as an empty map. */
  public Collection<Entry> entries() {
    if (kind != Kind.MAP && kind != Kind.NULL) {
      throw expected("a map of keys and values");
    }
    return entries.values();
  }

  /** Returns a map's values by their keys, in the order in which they were written. */
  public Map<String, Node> members() {
    Map<String, Node> members = new LinkedHashMap<>();
    entries().forEach(entry -> members.put(entry.key().text(), entry.value()));
    return members;
  }

  /** Returns this map, after refusing any key that is not among these. */
  public Node allowing(Collection<String> keys) {
    entries().forEach(entry -> entry.key().oneOf("key", keys));
    return this;
  }

  public boolean has(String key) {
    return entries.containsKey(key);
  }

  /** Returns the value of a key, unless the key is absent or null. */
  public Optional<Node> get(String key) {
    return Optional.ofNullable(entries.get(key)).map(Entry::value).filter(value -> !value.isNull());
  }

  /** Returns the text under a key, or the fallback if the key is absent or null. */
  public String text(String key, String fallback) {
    return get(key).map(Node::text).orElse(fallback);
  }

  public boolean bool(String key, boolean fallback) {
    return get(key).map(Node::bool).orElse(fallback);
  }

  public <E extends Enum<E>> E choice(String key, E fallback) {
    return get(key).map(value -> value.oneOf(key, fallback.getDeclaringClass())).orElse(fallback);
  }

  /** Returns the items of the list under a key, which are none if the key is absent. */
  public List<Node> items(String key) {
    return get(key).map(Node::items).orElse(List.of());
  }

  /** Works as {@link #items(String)}, but takes a single value for a list of itself. */
  public List<Node> oneOrMore(String key) {
    return get(key).map(Node::oneOrMore).orElse(List.of());
  }

  public Node require(String key) {
    return get(key)
        .orElseThrow(
            () ->
                kind == Kind.MAP
                    ? error("'" + key + "' is missing.")
                    : expected("a map with the key '" + key + "'"));
  }

  /** Converts this to the maps, lists and values that JSON holds. Infinity stays text. */
  public @Nullable Object plain() {
    return switch (kind) {
      case NULL -> null;
      case BOOLEAN -> bool();
      case NUMBER -> asNumber().map(Object.class::cast).orElse(text);
      case TEXT -> text();
      case LIST -> items.stream().map(Node::plain).toList();
      case MAP -> {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        entries.forEach((key, entry) -> members.put(key, entry.value().plain()));
        yield members;
      }
    };
  }

  @Override
  public String toString() {
    return switch (kind) {
      case NULL -> "null";
      case LIST -> "(" + Names.list(items) + ")";
      case MAP ->
          entries.values().stream()
              .map(entry -> entry.key() + ": " + entry.value())
              .collect(Collectors.joining(", ", "{", "}"));
      case BOOLEAN, NUMBER, TEXT -> text;
    };
  }
}
