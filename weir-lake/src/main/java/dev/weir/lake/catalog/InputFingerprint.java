package dev.weir.lake.catalog;

import dev.weir.core.Names;
import dev.weir.core.config.Node;
import dev.weir.core.result.Status;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/**
 * Records all that a product's build or a check's result depends on, and what it came to. The
 * result is current for as long as these inputs stay the same.
 *
 * @param definition a digest of what the contract says, with its defines and suite expanded
 * @param versions for each table that it reads, the release that last changed that table
 * @param from the moment as of which it was built or judged
 * @param until the first moment at which the clock may change it; {@link Instant#MAX} if never
 * @param status the check's status; {@code UNDECIDED} if it could not be judged on the published
 *     rows
 * @param findings a digest of what the checks found, to tell whether new findings are news
 */
public record InputFingerprint(
    String definition,
    Map<String, Long> versions,
    Instant from,
    Instant until,
    Status status,
    String findings) {

  /** Returns the fingerprint of inputs on which nothing has been built or judged yet. */
  public static InputFingerprint of(String definition, Map<String, Long> versions) {
    return new InputFingerprint(
        definition, versions, Instant.EPOCH, Instant.MAX, Status.UNDECIDED, "");
  }

  public InputFingerprint withVersions(Map<String, Long> otherVersions) {
    return new InputFingerprint(definition, otherVersions, from, until, status, findings);
  }

  public InputFingerprint validBetween(Instant start, Instant end) {
    Instant first = end.equals(Instant.MAX) ? Instant.EPOCH : start;
    return new InputFingerprint(definition, versions, first, end, status, findings);
  }

  public InputFingerprint withResult(Status found, String digest) {
    return new InputFingerprint(definition, versions, from, until, found, digest);
  }

  public boolean isValidAt(Instant now) {
    return until.equals(Instant.MAX) || (!now.isBefore(from) && now.isBefore(until));
  }

  Map<String, Object> stored() {
    Map<String, Object> stored = new TreeMap<>();
    stored.putAll(Map.of("definition", definition, "versions", versions));
    stored.putAll(Map.of("status", status, "findings", findings));
    if (!until.equals(Instant.MAX)) {
      stored.putAll(Map.of("from", from.toString(), "until", until.toString()));
    }
    return stored;
  }

  static InputFingerprint read(Node stored) {
    Map<String, Long> versions = new TreeMap<>();
    stored.require("versions").members().forEach((table, at) -> versions.put(table, at.count()));
    InputFingerprint fingerprint =
        of(stored.require("definition").text(), versions)
            .withResult(
                Names.constant(Status.class, stored.require("status").text()),
                stored.require("findings").text());
    return stored.has("until")
        ? fingerprint.validBetween(
            Instant.parse(stored.require("from").text()),
            Instant.parse(stored.require("until").text()))
        : fingerprint;
  }
}
