package dev.weir.core.config;

import com.google.errorprone.annotations.FormatMethod;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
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

  private final String location;
  private final Kind kind;
  private final NodeText text;
  private final List<Node> items;
  private final Map<String, Entry> entries;

  public record Entry(Node key, Node value) {
    public String name() {
      return key.text();
    }
  }

  private Node(
      String location, Kind kind, NodeText text, List<Node> items, Map<String, Entry> entries) {

    this.location = location;
    this.kind = kind;
    this.text = text;
    this.items = items;
    this.entries = entries;
  }

  public static Node scalar(String location, Kind kind, String text) {
    return new Node(location, kind, NodeText.of(text), List.of(), Map.of());
  }

  /** Returns the whole content of a file, which errors call {@code name}, as one text. */
  public static Node file(String name, String content) {
    return new Node(name, Kind.TEXT, NodeText.ofFile(name, content), List.of(), Map.of());
  }

  public static Node list(String location, List<Node> items) {
    return new Node(location, Kind.LIST, NodeText.of(""), List.copyOf(items), Map.of());
  }

  public static Node map(String location, List<Entry> entries) {
    Map<String, Entry> byKey = new LinkedHashMap<>();
    for (Entry entry : entries) {
      if (byKey.put(entry.key().text(), entry) != null) {
        throw entry.key().error("the key '" + entry.key().text() + "' appears twice. Keep one.");
      }
    }
    return new Node(location, Kind.MAP, NodeText.of(""), List.of(), byKey);
  }

  /** Converts plain maps, lists and values, in which nodes may be mixed, to nodes at one place. */
  public static Node of(String location, @Nullable Object value) {
    return NodeConversion.toNode(location, value);
  }

  /** Returns another value at this one's place, so that errors about it still point here. */
  public Node withValue(Object value) {
    return of(location, value);
  }

  /** Returns this value with environment variables in it. Messages still show their names. */
  public Node with(Environment variables, Filling when) {
    if (kind != Kind.LIST && kind != Kind.MAP && !text.written().contains("${")) {
      return this;
    }
    Map<String, Entry> members = new LinkedHashMap<>();
    entries.forEach(
        (key, entry) ->
            members.put(key, new Entry(entry.key(), entry.value().with(variables, when))));
    List<Node> elements = items.stream().map(item -> item.with(variables, when)).toList();
    return new Node(location, kind, text.with(variables, when), elements, members);
  }

  /** Returns this SQL with another {@link #text()}. It is still {@link #written()} as before. */
  public Node expandedTo(SourceText sql) {
    return copy(text.expandedTo(sql));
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
    return new Node(location, kind, text, items, members);
  }

  private Node copy(NodeText other) {
    return new Node(location, kind, other, items, entries);
  }

  /** Returns this value with the place where each of its characters was written. */
  Node placedBy(IntFunction<SourceText.Place> finder) {
    return copy(text.placedBy(finder));
  }

  /** Returns the name of the file whose whole content this is. */
  public Optional<String> wholeFile() {
    return Optional.ofNullable(text.file());
  }

  /** Returns {@link #text()} with the place of each of its characters. */
  public SourceText source() {
    return text.source(this);
  }

  /** Returns the definitions of the macros that {@link #text()} has expanded. */
  public Set<Entry> macros() {
    return text.macros();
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
    return WeirException.invalidAt(location, text.shown(this, message));
  }

  @FormatMethod
  public WeirException error(String format, @Nullable Object... values) {
    return error(String.format(format, values));
  }

  /** Returns an error at one character of the {@link #source()}. */
  public WeirException errorAt(SourceText.Place place, String message) {
    return WeirException.invalidAt(place.location(), place.within(text.shown(this, message)));
  }

  /** Returns a message with the names of this value's variables in place of their values. */
  public String hideVariables(String message) {
    return text.hideVariables(this, message);
  }

  /** Returns this value as one that errors must not quote. */
  Node secret() {
    return copy(text.asSecret());
  }

  /** Tells by its place and its text whether the value may be or hold a password. */
  public boolean mayBeSecret() {
    return text.mayBeSecret();
  }

  public WeirException expected(String what) {
    if (text.filling() == Filling.IF_SET) { // An unset variable is the real cause.
      var unused = value();
    }
    String found =
        switch (kind) {
          case NULL -> "nothing";
          case LIST -> "a list";
          case MAP -> "a map";
          case BOOLEAN, NUMBER, TEXT -> "'" + text.written() + "'";
        };
    return error("expected " + what + ", found " + found + ".");
  }

  /**
   * Returns a scalar's text, with its macros and the variables that its {@link Filling} fills in.
   */
  public String text() {
    return text.text(this);
  }

  /** Returns a scalar's text with all variables filled in. Do not use it for a secret. */
  public String filled() {
    var unused = written();
    return value();
  }

  private String value() {
    return text.filled(this);
  }

  /** Returns a scalar's text as it was written, with the names of its variables. */
  public String written() {
    if (kind == Kind.NULL || kind == Kind.LIST || kind == Kind.MAP) {
      throw expected("a single value");
    }
    return text.written();
  }

  /** Works as {@link #text()}, but takes a word such as {@code null} as text too. */
  public String spelling() {
    return isNull() ? text.written() : text();
  }

  public boolean bool() {
    if (kind != Kind.BOOLEAN
        && (text.environment() == null || !value().matches("(?i)true|false"))) {
      throw expected("true or false");
    }
    return Boolean.parseBoolean(value());
  }

  /** Returns the number that this value spells, in quotes or not. */
  public Optional<BigDecimal> asNumber() {
    return Quantities.number(value());
  }

  /** Works as {@link #asNumber}, but also reads infinity as Python's JSON and YAML spell it. */
  public Optional<Double> asDouble() {
    return Quantities.infinity(text.written()).or(() -> asNumber().map(BigDecimal::doubleValue));
  }

  public BigDecimal number() {
    return asNumber().orElseThrow(() -> expected("a number"));
  }

  public long count() {
    return Quantities.count(value()).orElseThrow(() -> expected("a whole number from 0 up"));
  }

  public Duration duration() {
    return Quantities.duration(value())
        .orElseThrow(() -> expected("a length of time such as 500ms, 2s, 10m, 12h or 7d"));
  }

  /** Returns the text, which must be a known one. An error calls it {@code what}. */
  public String oneOf(String what, Collection<String> known) {
    if (!known.contains(filled())) {
      throw error("unknown " + what + " '" + written() + "'. " + Names.suggest(written(), known));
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
    return NodeConversion.toPlain(this);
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
      case BOOLEAN, NUMBER, TEXT -> text.written();
    };
  }
}
