package dev.weir.core.check;

import dev.weir.core.config.Node;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Declares one kind of check. Its parser, its reference entry, its wording in reports and its SQL
 * on every engine all follow from the declaration.
 */
public final class CheckType {
  /** Says what a check judges, which decides when it runs. */
  public enum Judges {
    /** It judges each delivered row by itself. */
    ROWS,
    /** It judges each row against the table as it would be published, or against another. */
    RELATED_ROWS,
    /** It judges a value measured over the rows that are not quarantined. */
    MEASURE,
    /** It judges a value measured over the table as it would be published, and over others. */
    RECONCILIATION,
    /** It judges the rows that a query returns. */
    QUERY;

    /** Tells whether there are no single rows to tolerate or to quarantine. */
    public boolean isOneValue() {
      return this == MEASURE || this == RECONCILIATION;
    }

    /** Tells whether the check reads whole tables, and not only the new rows. */
    public boolean readsTables() {
      return this == QUERY || this == RECONCILIATION;
    }
  }

  /**
   * Holds a use of the check, which the reference shows and a test runs.
   *
   * @param yaml an entry of a contract's top-level {@code checks}
   * @param passing CSV on which it passes, with a semicolon for each line break
   * @param failing CSV on which it fails
   * @param other the CSV of a table named {@code other}, or empty
   */
  public record Example(String yaml, String passing, String failing, String other) {}

  private final Builder declared;
  private final Judges judges;
  private final Function<Binding, ? extends Rule> logic;

  private CheckType(Builder declared, Judges judges, Function<Binding, ? extends Rule> logic) {
    this.declared = declared;
    this.judges = judges;
    this.logic = logic;
  }

  /** Starts a declaration; the summary is a sentence for the reference page. */
  public static Builder named(String name, String summary) {
    return new Builder(name, summary, false);
  }

  /** Starts the declaration of one of Weir's own checks, which {@link Check#is} recognises. */
  public static Builder builtIn(String name, String summary) {
    return new Builder(name, summary, true);
  }

  boolean isBuiltIn() {
    return declared.isBuiltIn;
  }

  public String name() {
    return declared.name;
  }

  public String summary() {
    return declared.summary;
  }

  public List<Param<?>> params() {
    return List.copyOf(declared.params);
  }

  public List<Example> examples() {
    return List.copyOf(declared.examples);
  }

  public Judges judges() {
    return judges;
  }

  /** Tells whether it judges each value of one column by itself, and skips nulls. */
  public boolean isPerValue() {
    return declared.isPerValue;
  }

  /** Tells whether it only measures, and is decided against earlier deliveries afterwards. */
  public boolean needsHistory() {
    return declared.needsHistory;
  }

  /** Tells whether a row's result depends on the other rows of its delivery, or their order. */
  public boolean comparesNewRows() {
    return declared.comparesNewRows;
  }

  /** Returns how its results expire, if it reads {@link Binding#now}. */
  public Optional<Expiry> expiry() {
    return Optional.ofNullable(declared.expiry);
  }

  /** Reads arguments by name; errors that concern no single one point at {@code place}. */
  public Args args(Map<String, Node> given, Node place) {
    Map<String, Object> values = new LinkedHashMap<>();
    Map<String, Node> written = new LinkedHashMap<>();
    for (Param<?> param : declared.params) {
      Node node = given.get(param.name());
      Object value = node == null || node.isNull() ? param.fallback() : param.reader().apply(node);
      if (value == null) {
        throw place.error(name() + " needs '" + param.name() + "'. " + param.doc());
      }
      values.put(param.name(), value);
      if (node != null && !value.equals(param.fallback())) {
        written.put(param.name(), node);
      }
    }
    Args args = new Args(values, written);
    declared.derived.forEach((name, derive) -> values.put(name, derive.apply(args)));
    for (Map.Entry<Predicate<Args>, String> requirement : declared.requirements) {
      if (!requirement.getKey().test(args)) {
        throw place.error(name() + ": " + requirement.getValue());
      }
    }
    return args;
  }

  public String sentence(Args args) {
    return declared.sentence.apply(args);
  }

  public Rule rule(Binding binding) {
    return logic.apply(binding);
  }

  /** Collects a declaration. One of the methods that take its logic ends it. */
  public static final class Builder {
    private final String name;
    private final String summary;
    private final boolean isBuiltIn;
    private final List<Param<?>> params = new ArrayList<>();
    private final List<Map.Entry<Predicate<Args>, String>> requirements = new ArrayList<>();
    private final List<Example> examples = new ArrayList<>();
    private final Map<String, Function<Args, ?>> derived = new LinkedHashMap<>();
    private Function<Args, String> sentence;
    private boolean needsHistory;
    private boolean isPerValue;
    private boolean comparesNewRows;
    private @Nullable Expiry expiry;

    private Builder(String name, String summary, boolean isBuiltIn) {
      this.isBuiltIn = isBuiltIn;
      this.name = name;
      this.summary = summary;
      this.sentence = args -> name + " must pass";
    }

    public Builder params(Param<?>... more) {
      params.addAll(List.of(more));
      return this;
    }

    /** Adds an argument that users do not give, but that follows from the others. */
    public <T> Builder derives(Param<T> param, Function<Args, T> derive) {
      derived.put(param.name(), derive);
      return this;
    }

    /** Adds the parameters of {@link Bounds}. */
    public Builder bounded() {
      params.addAll(Bounds.PARAMS);
      return requires(
          args -> args.get(Bounds.MIN).isPresent() || args.get(Bounds.MAX).isPresent(),
          "give min, max or both.");
    }

    /** Refuses arguments that do not meet a condition; the message says what to do. */
    public Builder requires(Predicate<Args> condition, String message) {
      requirements.add(Map.entry(condition, message));
      return this;
    }

    /** Words the expectation for reports, as a sentence without a full stop. */
    public Builder says(Function<Args, String> wording) {
      sentence = wording;
      return this;
    }

    /** Words the expectation by a template, such as "{column} must be JSON". */
    public Builder says(String template) {
      return says(args -> args.fill(template));
    }

    /** Declares that it reads {@link Binding#now}. */
    public Builder expires(Expiry when) {
      expiry = when;
      return this;
    }

    /** Declares that it judges each row against the others of its delivery. */
    public Builder amongNewRows() {
      comparesNewRows = true;
      return this;
    }

    public Builder example(String yaml, String passing, String failing) {
      return example(yaml, passing, failing, "");
    }

    public Builder example(String yaml, String passing, String failing, String other) {
      examples.add(new Example(yaml, passing, failing, other));
      return this;
    }

    /** Judges the values of one column: nulls are skipped, and NaN always fails. */
    public CheckType perValue(BiFunction<Binding, Operand, Expr> accepts) {
      isPerValue = true;
      return perRow(
          on -> {
            Operand column = on.column();
            return on.rule(
                column.value().isNotNull(),
                Sql.and(Sql.not(column.isNaN()), accepts.apply(on, column)),
                List.of(column));
          });
    }

    public CheckType perRow(Function<Binding, Rule.PerRow> rule) {
      return new CheckType(this, Judges.ROWS, rule);
    }

    public CheckType perRelatedRow(Function<Binding, Rule.PerRow> rule) {
      return new CheckType(this, Judges.RELATED_ROWS, rule);
    }

    public CheckType measure(Function<Binding, Rule.Measure> rule) {
      return new CheckType(this, Judges.MEASURE, rule);
    }

    public CheckType overTime(Function<Binding, Rule.Measure> rule) {
      needsHistory = true;
      return measure(rule);
    }

    public CheckType reconcile(Function<Binding, Rule.Measure> rule) {
      return new CheckType(this, Judges.RECONCILIATION, rule);
    }

    public CheckType query(Function<Binding, Rule.Query> rule) {
      return new CheckType(this, Judges.QUERY, rule);
    }
  }
}
