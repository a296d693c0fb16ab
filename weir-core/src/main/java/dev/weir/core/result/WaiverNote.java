package dev.weir.core.result;

/**
 * Says that a check has a waiver.
 *
 * @param until its last day in UTC, in ISO 8601
 * @param ended whether that day was over when the check was judged
 */
public record WaiverNote(String until, boolean ended) {
  /** Words it after the check's name. */
  public String phrase() {
    return ended
        ? "had a waiver, which ended with " + until + " (UTC)"
        : "only warns up to and including " + until + " (UTC)";
  }
}
