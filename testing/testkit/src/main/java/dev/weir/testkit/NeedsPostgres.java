package dev.weir.testkit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIf;

/**
 * Skips a test class where PostgreSQL is not installed. {@link PostgresServer#newDatabase} already
 * skips the test that calls it, so a class needs this only if it asks for a database in a static
 * member, or if its clean-up relies on a finished set-up.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@EnabledIf(
    value = "dev.weir.testkit.PostgresServer#isInstalled",
    disabledReason = PostgresServer.NOT_INSTALLED)
public @interface NeedsPostgres {}
