package io.secchi.dbt;

import static java.util.stream.Collectors.joining;

import io.secchi.catalog.SecchiException;
import io.secchi.catalog.TerminalText;
import io.secchi.catalog.text.MessageText;
import io.secchi.engine.ScanErrorMessages;
import io.secchi.rules.yaml.YamlFile;
import io.secchi.table.TableContainer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Writes one connector's config for all tests of a dbt project. */
public final class DbtImporter {
  private final Manifest manifest;
  private final String connector;
  private final Optional<TableContainer> folder;
  private final Function<String, List<String>> tablesOfQuery;
  private final TableLocator locator;
  private final ProjectSql project;
  private final TestTranslator translator;

  /** By the name that a query gives each. */
  private final Map<String, LakeTable> tables = new HashMap<>();

  private final SortedMap<String, TableEntry> entries = new TreeMap<>();
  private final List<String> omitted = new ArrayList<>();
  private final List<String> disabled = new ArrayList<>();
  private int carried;

  private DbtImporter(
      Manifest manifest,
      String connector,
      Optional<TableContainer> folder,
      Function<String, List<String>> tablesOfQuery) {
    this.manifest = manifest;
    this.connector = connector;
    this.folder = folder;
    this.tablesOfQuery = tablesOfQuery;
    Macros macros = new Macros(manifest);
    locator = new TableLocator(manifest, connector, folder);
    project = new ProjectSql(manifest, macros, locator);
    translator = new TestTranslator(manifest, macros, locator, project);
    for (Node node : manifest.relations()) {
      locator.find(node).ifPresent(table -> tables.put(table.name().toString(), table));
    }
  }

  /**
   * Translates the tests.
   *
   * @param folder holds the project's tables; without it, they are taken to be in the lake
   * @param tablesOfQuery names the tables that a query reads, and throws a {@link SecchiException}
   *     if a check could not have that query
   */
  public static ImportedConfig run(
      Manifest manifest,
      String connector,
      Optional<TableContainer> folder,
      Function<String, List<String>> tablesOfQuery) {
    return new DbtImporter(manifest, connector, folder, tablesOfQuery).run();
  }

  private ImportedConfig run() {
    manifest.disabledTests().forEach(test -> disabled.add(place(test.name(), test)));
    for (Node test : manifest.tests()) {
      if (test.isEnabled()) {
        attempt(place(test.name(), test), () -> addTest(test));
      } else {
        disabled.add(place(test.name(), test));
      }
    }
    for (Node source : manifest.all("sources")) {
      SourceFreshness.of(source).ifPresent(this::addFreshness);
    }
    manifest.relations().forEach(this::addOwner);
    return new ImportedConfig(text(), carried, List.copyOf(omitted), List.copyOf(disabled));
  }

  private void attempt(String test, Runnable translation) {
    try {
      translation.run();
      carried++;
    } catch (UntranslatableException e) {
      omitted.add(test + ": " + e.getMessage());
    }
  }

  private static String place(String name, Node node) {
    return name + node.find("/original_file_path").map(file -> " (" + file + ")").orElse("");
  }

  /** A test of a view, like a singular test, goes to the first table that it reads. */
  private void addTest(Node test) {
    Translation translation = translator.translate(test);
    List<Check> checks = new Thresholds(test, translation).checks();
    List<LakeTable> read = tablesRead(translation.query());
    requireValid(checks, translation.query());
    read.forEach(this::entry);
    List<String> tags = test.texts("/tags").stream().distinct().toList();
    entry(translator.subjectOf(test).flatMap(locator::find).orElse(read.get(0)))
        .add(
            test.name(),
            checks.stream()
                .map(check -> check.withAny("description", test.find("/description")))
                .map(check -> tags.isEmpty() ? check : check.with("tags", tags))
                .toList());
  }

  private void addFreshness(SourceFreshness freshness) {
    Node source = freshness.source();
    String test = place("freshness of the " + source.label(), source);
    if (freshness.goesByRows()) {
      attempt(
          test,
          () -> {
            List<Check> checks = freshness.checks(project);
            requireValid(checks, "");
            entry(locator.require(source)).add("source_freshness", checks);
          });
      return;
    }
    freshness
        .errorAfter()
        .ifPresent(age -> attempt(test, () -> entry(locator.require(source)).limitAge(age)));
    if (freshness.warnAfter().isPresent()) {
      omitted.add(
          test + ": Its warn_after needs a loaded_at_field, since staleAfter cannot just warn.");
    }
  }

  /** A table that has only an owner is not listed on a guess, since it would count as missing. */
  private void addOwner(Node node) {
    locator
        .find(node)
        .filter(table -> locator.isCertain(table) || entries.containsKey(table.name().table()))
        .ifPresent(
            table -> manifest.ownerOf(node).ifPresent(owner -> entry(table).set("owner", owner)));
  }

  /** One invalid query would keep its whole table from being measured. */
  private void requireValid(List<Check> checks, String validQuery) {
    checks.stream()
        .flatMap(check -> check.query().stream())
        .filter(query -> !query.equals(validQuery))
        .forEach(this::tablesRead);
  }

  private List<LakeTable> tablesRead(String query) {
    List<String> names;
    try {
      names = tablesOfQuery.apply(query);
    } catch (SecchiException e) {
      throw new UntranslatableException(
          MessageText.sentence(
              e.getMessage().replace(ScanErrorMessages.aboutSql(query), "Its SQL ")));
    }
    if (names.isEmpty()) {
      throw new UntranslatableException("It reads no table.");
    }
    List<LakeTable> read = new ArrayList<>();
    for (String name : names) {
      LakeTable table = tables.get(name);
      if (table == null) {
        throw new UntranslatableException("It reads %s without ref() or source().".formatted(name));
      }
      read.add(table);
    }
    return read;
  }

  private TableEntry entry(LakeTable table) {
    return entries.computeIfAbsent(table.name().table(), name -> new TableEntry(table));
  }

  private String text() {
    Map<String, Object> config = new LinkedHashMap<>();
    folder.ifPresent(location -> config.put("location", location.toString()));
    Map<String, Object> listed = new LinkedHashMap<>();
    entries.forEach((name, entry) -> listed.put(name, entry.toMap()));
    config.put("tables", listed);
    String heading =
        "Written by \"secchi import dbt\". Its queries need this file to be named %s.yml."
            .formatted(TerminalText.line(connector));
    return Stream.concat(Stream.of(heading), ImportedConfig.listing(omitted, disabled).stream())
            .map(line -> "# " + line + "\n")
            .collect(joining())
        + YamlFile.write(config);
  }
}
