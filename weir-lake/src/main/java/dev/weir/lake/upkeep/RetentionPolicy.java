package dev.weir.lake.upkeep;

import dev.weir.core.config.Node;
import dev.weir.core.project.Project;
import dev.weir.core.settings.Settings;
import dev.weir.lake.catalog.ReleaseHistory;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decides which releases {@code weir clean} keeps. A release stays if any rule asks for it.
 *
 * @param keep the number of latest releases
 * @param olderThan how long a release stays after the next has taken its place, and so how long a
 *     reader of the latest release is sure to be left alone
 * @param keepsLandmarks whether these releases of the last week stay too: those around each table's
 *     last ten changes, the latest at each midnight, and the latest at each hour of the last day
 */
public record RetentionPolicy(long keep, Duration olderThan, boolean keepsLandmarks) {
  private static final RetentionPolicy DEFAULT = new RetentionPolicy(10, Duration.ofDays(7), false);

  /** A table's metadata lists every kept release, and a stream makes one each second. */
  private static final RetentionPolicy OF_STREAMS =
      new RetentionPolicy(100, Duration.ofMinutes(5), true);

  /** Returns the policy in {@code weir.yml}, or else a default, which is shorter with a topic. */
  public static RetentionPolicy whileFollowing(Project project) {
    return project.settings().file().get("retention").isEmpty()
            && project.contracts().values().stream()
                .anyMatch(contract -> contract.origin().deliversMessages())
        ? OF_STREAMS
        : of(project.settings(), Optional.empty(), Optional.empty());
  }

  /** Returns the policy of these options or, if neither is given, that of {@code weir.yml}. */
  public static RetentionPolicy of(
      Settings settings, Optional<Node> keep, Optional<Node> olderThan) {
    Optional<Node> setting = settings.file().get("retention");
    if (keep.isPresent() || olderThan.isPresent() || setting.isEmpty()) {
      return of(keep, olderThan);
    }
    Node rules = setting.get();
    return switch (rules.kind()) {
      case MAP ->
          of(rules.allowing(List.of("keep", "older_than")).get("keep"), rules.get("older_than"));
      case TEXT -> of(Optional.empty(), setting);
      default ->
          throw rules.expected(
              "a length of time such as 30d, or a map such as {keep: 10, older_than: 30d}");
    };
  }

  private static RetentionPolicy of(Optional<Node> keep, Optional<Node> olderThan) {
    return keep.isEmpty() && olderThan.isEmpty()
        ? DEFAULT
        : new RetentionPolicy(
            keep.map(RetentionPolicy::count).orElse(1L),
            olderThan.map(Node::duration).orElse(Duration.ZERO),
            false);
  }

  private static long count(Node keep) {
    if (keep.asNumber().filter(number -> number.signum() > 0).isEmpty()) {
      throw keep.expected("a number of releases from 1 up");
    }
    return keep.count();
  }

  /** Returns the releases that are still there and that no rule asks for, the oldest first. */
  List<Long> expiring(ReleaseHistory history, Instant now) {
    long latest = history.latestRelease();
    Map<String, Integer> changes = new HashMap<>();
    List<Long> expiring = new ArrayList<>();
    for (ReleaseHistory.Superseded release : history.superseded()) {
      boolean isNearChange = false;
      for (String table : release.tables()) {
        isNearChange |= changes.merge(table, 1, Integer::sum) <= 2 * DEFAULT.keep();
      }
      boolean isLandmark =
          (release.until().isAfter(now.minus(DEFAULT.olderThan()))
                  && (isNearChange || spans(release, ChronoUnit.DAYS)))
              || (release.until().isAfter(now.minus(Duration.ofDays(1)))
                  && spans(release, ChronoUnit.HOURS));
      if (release.release() <= latest - keep
          && !release.until().isAfter(now.minus(olderThan))
          && !(keepsLandmarks && isLandmark)) {
        expiring.add(release.release());
      }
    }
    Collections.reverse(expiring);
    return expiring;
  }

  private static boolean spans(ReleaseHistory.Superseded release, ChronoUnit unit) {
    return release.from().isBefore(release.until().truncatedTo(unit));
  }
}
