package dev.weir.core.check;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.config.Node;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Declares one argument of a kind of check.
 *
 * @param doc a sentence for the reference page and for editors
 * @param choices the words allowed, if the shape is {@link Shape#CHOICE}
 * @param fallback the value if the argument is left out; null if it is required
 */
public record Param<T>(
    String name,
    String doc,
    Shape shape,
    List<String> choices,
    Function<Node, T> reader,
    @Nullable T fallback) {
  public enum Shape {
    TEXT,
    /** A text in which macros are expanded. */
    SQL,
    TEXTS,
    NUMBER,
    FLAG,
    VALUE,
    VALUES,
    CHOICE,
    ANY
  }

  /** This argument is filled in for a check that stands under a column. */
  public static final Param<Ref.Column> COLUMN = column("column", "The column to check.");

  /** This replaces {@link #COLUMN} in a check that reads the values as text. */
  public static final Param<Ref.Column> TEXT_COLUMN =
      of("column", "The column to check.", Shape.TEXT, node -> new Ref.Column(node, true));

  /** This replaces {@link #COLUMN} in a check of one or more columns. */
  public static final Param<List<Ref.Column>> COLUMNS =
      columns("columns", "One or more columns, taken together.");

  public static <T> Param<T> of(String name, String doc, Shape shape, Function<Node, T> reader) {
    return new Param<>(name, doc, shape, List.of(), reader, null);
  }

  /** Declares an argument that is one text or a list of them. */
  public static <T> Param<List<T>> several(String name, String doc, Function<Node, T> item) {
    return of(name, doc, Shape.TEXTS, node -> Lists.map(node.oneOrMore(), item));
  }

  public static Param<Ref.Column> column(String name, String doc) {
    return of(name, doc, Shape.TEXT, node -> new Ref.Column(single(node), false));
  }

  public static Param<List<Ref.Column>> columns(String name, String doc) {
    return several(name, doc, item -> new Ref.Column(single(item), false));
  }

  /** Declares a number, text, date or boolean, which is read once the column's type is known. */
  public static Param<Node> value(String name, String doc) {
    return of(name, doc, Shape.VALUE, Param::single);
  }

  public static Param<List<Node>> values(String name, String doc) {
    return of(
        name,
        doc,
        Shape.VALUES,
        node -> Lists.map(node.items(), item -> item.isNull() ? item : single(item)));
  }

  public static Param<List<String>> texts(String name, String doc) {
    return several(name, doc, Node::text);
  }

  /** Declares a SELECT in the engine's SQL. */
  public static Param<Ref.Code> query(String name, String doc) {
    return of(name, doc, Shape.SQL, node -> Ref.Code.of(node, true));
  }

  public static Param<BigDecimal> number(String name, String doc) {
    return of(name, doc, Shape.NUMBER, Node::number);
  }

  /** Declares a number from 0 to 1. */
  public static Param<Double> share(String name, String doc) {
    return of(name, doc, Shape.NUMBER, Tolerance::share);
  }

  public static Param<Long> count(String name, String doc) {
    return of(name, doc, Shape.NUMBER, Node::count);
  }

  public static Param<Ref.Other> table(String name, String doc) {
    return of(name, doc, Shape.TEXT, node -> new Ref.Other(node, node.text(), null));
  }

  /** Declares a column of any table, written {@code table.column}. */
  public static Param<Ref.Other> otherColumn(String name, String doc) {
    return of(name, doc, Shape.TEXT, Ref.Other::column);
  }

  public static Param<Duration> duration(String name, String doc) {
    return of(name, doc, Shape.VALUE, Node::duration);
  }

  public static Param<Boolean> flag(String name, String doc, boolean fallback) {
    return of(name, doc, Shape.FLAG, Node::bool).orElse(fallback);
  }

  public static <E extends Enum<E>> Param<E> choice(String name, String doc, Class<E> choices) {
    Function<Node, E> reader = node -> node.oneOf("'" + name + "'", choices);
    return new Param<>(name, doc, Shape.CHOICE, Names.all(choices), reader, null);
  }

  private static Node single(Node node) {
    var unused = node.text();
    return node;
  }

  public Param<Optional<T>> optional() {
    return new Param<>(name, doc, shape, choices, reader.andThen(Optional::of), Optional.empty());
  }

  public Param<T> orElse(T value) {
    return new Param<>(name, doc, shape, choices, reader, value);
  }

  public boolean isRequired() {
    return fallback == null;
  }

  /** Tells whether a check that stands under a column gets that column in this argument. */
  public boolean isSubject() {
    return name.equals(COLUMN.name) || name.equals(COLUMNS.name);
  }
}
