package dev.weir.entities.match;

import static java.util.Objects.requireNonNull;

import dev.weir.entities.values.EncodedColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keeps records in clusters that only grow, each with a profile of its members' values. */
final class RecordClusters {
  /** The commonest values of an attribute stand for the rest. */
  private static final int PROFILE_VALUES = 8;

  private final MatchRecords input;
  private final MatchModel model;
  private final int[] parents;
  private final int[] sizes;

  /** By cluster and attribute, this holds a value, its count, the next value, and so on. */
  private final int[][][] profiles;

  /** By exclusive column and cluster, this holds the one value that the cluster has. */
  private final int[][] exclusive;

  private final Map<Integer, Set<Integer>> sources = new HashMap<>();
  private final Map<Integer, List<Integer>> keptApart = new HashMap<>();

  RecordClusters(MatchModel model, MatchConstraints constraints) {
    this.model = model;
    this.input = model.input;
    this.parents = IntStream.range(0, input.size).toArray();
    this.sizes = new int[input.size];
    Arrays.fill(sizes, 1);
    this.profiles = new int[input.size][][];
    this.exclusive =
        constraints.exclusive().stream()
            .map(column -> column.codes().clone())
            .toArray(int[][]::new);
    for (long pair : constraints.apart()) {
      int a = PackedPair.first(pair);
      int b = PackedPair.second(pair);
      keptApart.computeIfAbsent(a, unused -> new ArrayList<>()).add(b);
      keptApart.computeIfAbsent(b, unused -> new ArrayList<>()).add(a);
    }
  }

  int root(int record) {
    int at = record;
    while (parents[at] != at) {
      parents[at] = parents[parents[at]];
      at = parents[at];
    }
    return at;
  }

  int size(int root) {
    return sizes[root];
  }

  /** Says what forbids two clusters to merge, as the end of a sentence, or returns null. */
  @Nullable String obstacle(int a, int b) {
    if (!keptApart.isEmpty()
        && keptApart.getOrDefault(a, List.of()).stream().anyMatch(other -> root(other) == b)) {
      return "a decision keeps them apart";
    }
    for (int[] values : exclusive) {
      if (values[a] != values[b]
          && values[a] != EncodedColumn.MISSING
          && values[b] != EncodedColumn.MISSING) {
        return "a never_match rule keeps them apart";
      }
    }
    return input.sources != null && !Collections.disjoint(sources(a), sources(b))
        ? "an entity has one record from each source at most"
        : null;
  }

  private Set<Integer> sources(int root) {
    int own = requireNonNull(input.sources)[root];
    return sources.getOrDefault(root, own == EncodedColumn.MISSING ? Set.of() : Set.of(own));
  }

  void merge(int a, int b) {
    int kept = sizes[a] >= sizes[b] ? a : b;
    int gone = kept == a ? b : a;
    int[][] profile = new int[model.fields][];
    for (int field = 0; field < model.fields; field++) {
      profile[field] = sum(values(kept, field), values(gone, field));
    }
    profiles[kept] = profile;
    profiles[gone] = null;
    parents[gone] = kept;
    sizes[kept] += sizes[gone];
    for (int[] values : exclusive) {
      values[kept] = values[kept] == EncodedColumn.MISSING ? values[gone] : values[kept];
    }
    if (input.sources != null) {
      Set<Integer> both = new HashSet<>(sources(kept));
      both.addAll(sources(gone));
      sources.put(kept, Set.copyOf(both));
      sources.remove(gone);
    }
    List<Integer> inherited = keptApart.remove(gone);
    if (inherited != null) {
      keptApart.computeIfAbsent(kept, unused -> new ArrayList<>()).addAll(inherited);
    }
  }

  private int[] values(int root, int field) {
    if (profiles[root] != null) {
      return profiles[root][field];
    }
    int code = input.code(field, root);
    return code == EncodedColumn.MISSING ? new int[0] : new int[] {code, 1};
  }

  private static int[] sum(int[] a, int[] b) {
    int[] all = Arrays.copyOf(a, a.length + b.length);
    int length = a.length;
    for (int j = 0; j < b.length; j += 2) {
      int at = 0;
      while (at < length && all[at] != b[j]) {
        at += 2;
      }
      length = Math.max(length, at + 2);
      int count = all[at + 1] + b[j + 1];
      for (; at > 0 && all[at - 1] < count; at -= 2) {
        all[at] = all[at - 2];
        all[at + 1] = all[at - 1];
      }
      all[at] = b[j];
      all[at + 1] = count;
    }
    return Arrays.copyOf(all, Math.min(length, 2 * PROFILE_VALUES));
  }

  /** Returns the odds that two clusters match, from each attribute's mean ratio. */
  double odds(int a, int b) {
    double[] ratios = model.noRatios();
    for (int field = 0; field < model.fields; field++) {
      int[] xs = values(a, field);
      int[] ys = values(b, field);
      double pairs = (double) total(xs) * total(ys);
      ratios[field] = pairs == 0 ? 1 : 0;
      for (int i = 0; i < xs.length; i += 2) {
        for (int j = 0; j < ys.length; j += 2) {
          double weight = xs[i + 1] / pairs * ys[j + 1];
          float grade = input.grade(field, xs[i], ys[j]);
          model.add(field, grade, input.share(field, xs[i], ys[j]), weight, ratios);
        }
      }
      // A slip explains one record's number or birthday, but hardly that of two on each side.
      if (ratios[field] < 1
          && input.attributes[field].kind().isStrongKey()
          && xs[1] > 1
          && ys[1] > 1) {
        ratios[field] *= ratios[field];
      }
    }
    return model.odds(ratios);
  }

  private static int total(int[] values) {
    int total = 0;
    for (int i = 1; i < values.length; i += 2) {
      total += values[i];
    }
    return total;
  }
}
