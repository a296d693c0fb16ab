package dev.weir.analysis.profile;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Names;
import dev.weir.core.Parallel;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Operand;
import dev.weir.core.check.SensitiveStructKeys;
import dev.weir.core.engine.Engine;
import dev.weir.core.plan.BaseRows;
import dev.weir.core.plan.Measurements;
import dev.weir.core.plan.Metric;
import dev.weir.core.plan.MetricPlanner;
import dev.weir.core.profile.ColumnProfile;
import dev.weir.core.profile.DatasetProfiler;
import dev.weir.core.profile.Profile;
import dev.weir.core.sql.Agg;
import dev.weir.core.sql.Expr;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes a dataset: one scan for the totals of all columns, and then one grouping for each. */
public final class Profiler {
  private static final int LONGEST_TEXT = 200;

  private final Engine engine;
  private final Dataset data;
  private final Measurements totals;
  private final long rows;

  /** A subject is a column, or a field of a struct. */
  private record Subject(Operand operand, Type declared, boolean sensitive) {
    Type type() {
      return operand.type();
    }

    Expr count() {
      return Sql.countIf(Sql.not(operand.isMissing()));
    }

    @Nullable Expr ordered(Agg agg) {
      return sensitive || type().isNested() || type().equals(Type.BOOLEAN)
          ? null
          : Sql.aggregate(agg, operand.present());
    }

    /** Aggregates the values without the infinities. */
    @Nullable Expr finite(Agg agg) {
      return sensitive || !type().isFloating()
          ? ordered(agg)
          : Sql.aggregate(agg, operand.value().onlyIf(operand.value().isFinite()));
    }

    @Nullable Expr mean() {
      return type().isNumber() ? finite(Agg.MEAN) : null;
    }

    @Nullable Expr length(Agg agg) {
      return sensitive || !(declared.isText() || type().kind() == Type.Kind.LIST)
          ? null
          : Sql.aggregate(agg, Sql.call(declared.isText() ? Fn.LENGTH : Fn.SIZE, operand.value()));
    }

    Stream<Expr> totals() {
      return Stream.of(
              count(),
              ordered(Agg.MIN),
              ordered(Agg.MAX),
              finite(Agg.MIN),
              finite(Agg.MAX),
              mean(),
              length(Agg.MIN),
              length(Agg.MAX))
          .filter(Objects::nonNull);
    }
  }

  private Profiler(Engine engine, Dataset data, List<Subject> subjects) {
    this.engine = engine;
    this.data = data;
    this.totals =
        new MetricPlanner(engine, new BaseRows(data.rows(), data.schema(), 0))
            .measure(
                Stream.concat(Stream.of(Sql.COUNT_ROWS), subjects.stream().flatMap(Subject::totals))
                    .map(aggregate -> new Metric(data.rows(), List.of(), aggregate))
                    .toList());
    this.rows = requireNonNull(whole(Sql.COUNT_ROWS));
  }

  static Profile of(Engine engine, Dataset data) {
    List<Subject> subjects = new ArrayList<>();
    for (Field field : data.schema().fields()) {
      String name = field.name();
      addSubjects(name, Sql.column(name), field.type(), data.sensitive().contains(name), subjects);
    }
    Profiler profiler = new Profiler(engine, data, subjects);
    ColumnProfile[] columns = new ColumnProfile[subjects.size()];
    Parallel.forEach(
        IntStream.range(0, columns.length).boxed().toList(),
        index -> columns[index] = profiler.column(subjects.get(index)));
    return new Profile(profiler.rows, profiler.rows, List.of(columns));
  }

  /** Offers the profiler to modules that use only weir-core. */
  public static final class Service implements DatasetProfiler {
    @Override
    public Profile profile(Engine engine, Dataset data) {
      return of(engine, data);
    }
  }

  private static void addSubjects(
      String name, Expr value, Type type, boolean sensitive, List<Subject> all) {
    Operand operand = new Operand(name, value, type);
    boolean isForeign = type.kind() == Type.Kind.FOREIGN;
    all.add(
        new Subject(
            isForeign ? new Operand(name, operand.text(), Type.TEXT) : operand, type, sensitive));
    // The names of a struct's fields may be data, such as the keys of a JSON object.
    if (type.kind() == Type.Kind.STRUCT && !sensitive) {
      for (Field field : type.members()) {
        addSubjects(
            name + "." + field.name(), Sql.field(value, field.name()), field.type(), false, all);
      }
    }
  }

  private ColumnProfile column(Subject subject) {
    long values = requireNonNull(whole(subject.count()));
    ValueDistribution distribution = distribution(subject, values);
    return new ColumnProfile(
        subject.operand.name(),
        subject.sensitive
            ? SensitiveStructKeys.outline(subject.declared)
            : subject.declared.toString(),
        subject.sensitive,
        rows - values,
        subject.type().isNested() ? null : distribution.distinct(),
        total(subject.ordered(Agg.MIN)).map(Profiler::cut).orElse(null),
        total(subject.ordered(Agg.MAX)).map(Profiler::cut).orElse(null),
        total(subject.mean())
            .map(mean -> ((Number) mean).doubleValue())
            .filter(Double::isFinite)
            .orElse(null),
        whole(subject.length(Agg.MIN)),
        whole(subject.length(Agg.MAX)),
        distribution.common().stream()
            .map(common -> new ColumnProfile.Common(cut(common.value()), common.count()))
            .toList(),
        distribution.histogram());
  }

  private ValueDistribution distribution(Subject subject, long values) {
    if (values == 0 || subject.type().isNested()) {
      return new ValueDistribution(0, List.of(), List.of());
    }
    if (subject.sensitive) {
      return ValueDistribution.distinctOnly(engine, data.rows(), subject.operand);
    }
    List<Object> edges =
        total(subject.finite(Agg.MIN))
            .map(
                min ->
                    HistogramEdges.of(
                        subject.type(), min, total(subject.finite(Agg.MAX)).orElseThrow()))
            .orElse(List.of());
    return ValueDistribution.of(engine, data.rows(), subject.operand, values, edges);
  }

  private Optional<Object> total(@Nullable Expr aggregate) {
    return Optional.ofNullable(aggregate)
        .map(asked -> totals.of(new Metric(data.rows(), List.of(), asked)).get(List.of()));
  }

  private @Nullable Long whole(@Nullable Expr aggregate) {
    return total(aggregate).map(number -> ((Number) number).longValue()).orElse(null);
  }

  private static Object cut(Object value) {
    return value instanceof String text ? Names.cut(text, LONGEST_TEXT) : value;
  }
}
