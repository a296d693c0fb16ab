package dev.weir.testkit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIf;

/**
 * Skips a test class where PostgreSQL is not installed. Only a class that asks for a database in a
 * static field or in {@code @BeforeAll} needs this, because {@link PostgresServer#newDatabase}
 * skips any other test that calls it.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@EnabledIf(
    value = "dev.weir.testkit.PostgresServer#isInstalled",
    disabledReason = PostgresServer.NOT_INSTALLED)
public @interface NeedsPostgres {}
