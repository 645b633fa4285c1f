package io.secchi.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.secchi.catalog.lake.Lake;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The arrows between the modules, and which module may know which library. */
class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
          .importPackages("io.secchi");

  /** Each module, with the modules that it may use. */
  @ParameterizedTest
  @CsvSource({
    "catalog, catalog",
    "table, catalog",
    "formats, catalog|table",
    "engine, catalog|table",
    "spark, catalog|table|engine",
    "rules, catalog|table|engine",
    "drift, catalog|table|engine",
    "measure, catalog|table|engine|rules|drift",
    "validate, catalog|table|engine|rules",
    "dbt, catalog|table|engine|rules",
    "report, catalog",
    "sql, catalog",
    "server, catalog|sql",
    "console, catalog|report|sql|server",
    "cli, console|catalog|table|engine|rules|measure|validate|dbt|report|sql|server"
  })
  void aModuleDependsOnlyOnThoseBelowIt(String module, String below) {
    noClasses()
        .that()
        .resideInAPackage("io.secchi." + module + "..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.secchi..")
                .and(resideOutsideOfPackage("io.secchi.[" + module + "|" + below + "]..")))
        .check(CODE);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.secchi.(**)").should().beFreeOfCycles().check(CODE);
  }

  @Test
  void judgingNeverSeesWhichEngineMeasured() {
    noClasses()
        .that()
        .resideInAnyPackage("io.secchi.[table|engine|rules|drift|measure|validate]..")
        .and()
        .resideOutsideOfPackage("io.secchi.engine.duckdb..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..duckdb..", "java.sql..")
        .check(CODE);
  }

  @Test
  void aReportKnowsALakeOnlyThroughQueries() {
    noClasses()
        .that()
        .resideInAPackage("io.secchi.report..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.secchi.catalog.read..", "org.duckdb..", "java.sql..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(Lake.class)
        .check(CODE);
  }

  @ParameterizedTest
  @CsvSource({
    "io.delta.., io.secchi.formats.delta..",
    "org.apache.iceberg.., io.secchi.formats.iceberg..",
    "io.grpc.., io.secchi.server..",
    "jakarta.mail.., io.secchi.measure.notify..",
    "org.apache.arrow.flight.., io.secchi.(server.flight|cli.remote)..",
    "org.bouncycastle.., io.secchi.server.transport..",
    "org.apache.calcite.., io.secchi.sql.plan..",
    "org.apache.spark.., io.secchi.spark..",
    "org.eclipse.jetty.., io.secchi.console..",
    "org.postgresql.., io.secchi.sql.export..",
    "org.snakeyaml.., io.secchi.rules.yaml..",
    "picocli.., io.secchi.cli..",
    "software.amazon.., io.secchi.catalog.storage.s3.."
  })
  void aLibraryIsKnownInOnePlace(String library, String place) {
    noClasses()
        .that()
        .resideOutsideOfPackage(place)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(CODE);
  }
}
