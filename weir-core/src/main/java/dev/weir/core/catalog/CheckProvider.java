package dev.weir.core.catalog;

import dev.weir.core.check.CheckType;
import java.util.List;

/** Adds kinds of check from a jar on the class path. Found by {@link java.util.ServiceLoader}. */
public interface CheckProvider {
  List<CheckType> types();
}
