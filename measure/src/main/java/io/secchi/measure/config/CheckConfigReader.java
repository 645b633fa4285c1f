package io.secchi.measure.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.Sha256;
import io.secchi.catalog.table.Checks.CheckId;
import io.secchi.catalog.table.Checks.Severity;
import io.secchi.catalog.table.Definitions;
import io.secchi.catalog.text.MessageText;
import io.secchi.engine.Condition;
import io.secchi.measure.check.Check;
import io.secchi.measure.check.CheckType;
import io.secchi.measure.check.ColumnRoles;
import io.secchi.measure.check.RuleCheck;
import io.secchi.measure.check.Threshold;
import io.secchi.rules.Rule;
import io.secchi.rules.yaml.FileLine;
import io.secchi.rules.yaml.Setting;
import io.secchi.rules.yaml.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads a table's {@code checks} and {@code rules}. */
final class CheckConfigReader {
  /** It compares the types that one file states, and a table's are widened over many files. */
  private static final Rule.OwnCheck SCHEMA_MATCHES =
      new Rule.OwnCheck(
          "schema_matches",
          List.of("columns", "mode", "require_columns", "allow_extra_columns"),
          settings -> {
            throw settings
                .whole()
                .error(
                    "schema_matches judges files, so it belongs in a pipeline file of secchi schema or secchi validate. For a table, use required_columns, type_check or valid_schema_columns.");
          });

  private static final List<String> SHARED_KEYS =
      List.of(
          "enabled",
          "status",
          "severity",
          "filter",
          "description",
          "tags",
          "weight",
          "metadata",
          "inferred");

  private static final List<String> RULE_KEYS = keys(Rule.KEYS, "maxRate", CheckType.BY);

  private final List<CheckConfig> configs = new ArrayList<>();
  private final Map<String, FileLine> names = new HashMap<>();

  private CheckConfigReader() {}

  /**
   * All checks that are not turned off, of a {@code table} that is its {@code own} keys over the
   * defaults.
   */
  static List<CheckConfig> read(Settings table, Setting own, Setting defaults, ColumnRoles roles) {
    CheckConfigReader reader = new CheckConfigReader();
    Settings checks =
        table
            .section("checks")
            .map(CheckType.ALL.stream().map(type -> MessageText.lower(type.id())).toList());
    for (CheckType type : CheckType.ALL) {
      String id = MessageText.lower(type.id());
      if (type.form() == CheckType.Form.NAMED_LIST) {
        List<Setting> ownEntries = mentions(own, type.id()) ? checks.items(id) : List.of();
        // A table's empty list, or null, drops those of the defaults.
        if (!ownEntries.isEmpty() || !mentions(own, type.id())) {
          ConfigLayers.inherited(defaults.entries().get("checks"), id, ownEntries, "name")
              .forEach(entry -> reader.addEntry(type, entry, roles, true));
        }
        ownEntries.forEach(entry -> reader.addEntry(type, entry, roles, false));
      } else if (type.form() == CheckType.Form.LIST) {
        checks
            .items(id)
            .forEach(entry -> reader.addEntry(type, entry, roles, !mentions(own, type.id())));
      } else {
        Settings settings = checks.section(id).map(keys(type.keys()));
        Check check = type.reader().apply(settings, roles);
        reader.add(
            type.id(),
            id,
            check,
            settings,
            type.defaultSeverity(),
            checks.find(id).isPresent(),
            checks.find(id).isPresent() && mentions(defaults, type.id()));
      }
    }
    List<Setting> ownRules = own.entries().containsKey("rules") ? table.items("rules") : List.of();
    // A table's "rules: null" unsets those of the defaults.
    if (table.find("rules").isPresent()) {
      ConfigLayers.inherited(defaults, "rules", ownRules, "code")
          .forEach(entry -> reader.addRule(entry, true));
    }
    ownRules.forEach(entry -> reader.addRule(entry, false));
    return reader.configs.stream()
        .filter(config -> !(givesWay(config) && reader.names.containsKey(config.name())))
        .toList();
  }

  /**
   * A check of the config's own may be called "freshness", and then takes the learned one's place.
   */
  private static boolean givesWay(CheckConfig config) {
    return !config.named() && CheckType.isLearned(config.id().name());
  }

  private void addEntry(CheckType type, Setting entry, ColumnRoles roles, boolean inherited) {
    Settings settings = entry.map(keys(type.keys(), "name"));
    if (type.form() == CheckType.Form.NAMED_LIST) {
      String name = settings.require("name").someText();
      if (settings.get("enabled", Setting::flag, true)) {
        add(
            type.id(),
            name,
            type.reader().apply(settings, roles),
            settings,
            type.defaultSeverity(),
            true,
            inherited);
      }
      return;
    }
    Check check = type.reader().apply(settings, roles);
    String name =
        settings.get(
            "name",
            Setting::someText,
            MessageText.lower(type.id()) + ":" + String.join(",", check.columns()));
    add(type.id(), name, check, settings, type.defaultSeverity(), true, inherited);
  }

  private void addRule(Setting entry, boolean inherited) {
    Settings settings = entry.map(RULE_KEYS);
    String code = settings.require("code").someText();
    if (settings.find("checks").isEmpty() && !settings.get("enabled", Setting::flag, true)) {
      return;
    }
    if (settings.find("level").isPresent() && settings.find("severity").isPresent()) {
      throw entry.error("A rule's \"level\" is its severity. Set only one of the two.");
    }
    Rule rule = Rule.read(settings, List.of(SCHEMA_MATCHES));
    Check check = new RuleCheck(rule, Threshold.rate(settings, "maxRate"));
    add(CheckId.RULE, code, check, settings, rule.level(), true, inherited);
  }

  private void add(
      CheckId id,
      String name,
      Check check,
      Settings settings,
      Severity unlessSet,
      boolean named,
      boolean inherited) {
    CheckConfig config =
        new CheckConfig(
            id,
            name,
            check,
            settings.get("severity", word -> word.word(Severity.class), unlessSet),
            settings.get("filter", sql -> new Condition.Sql(sql.someText()), Condition.always()),
            settings.get(CheckType.BY, Setting::names, List.of()),
            about(settings),
            Sha256.nameOf(
                Stream.concat(
                    Stream.of(
                        id.name(), Json.text(settings.whole().without(key -> false, name).json())),
                    check.columns().stream())),
            named,
            declaration(settings, inherited));
    if (id == CheckId.ROW_COUNT_NOT_SUSPICIOUS && !config.isActive()) {
      throw settings
          .require("status")
          .error(name + " is always active. To allow any count, set suspiciousCounts: [].");
    }
    if (!settings.get("enabled", Setting::flag, true)) {
      if (id == CheckId.ROW_COUNT_NOT_SUSPICIOUS) {
        throw settings
            .require("enabled")
            .error(name + " cannot be turned off. To allow any count, set suspiciousCounts: [].");
      }
      return;
    }
    FileLine earlier = givesWay(config) ? null : names.put(name, settings.whole().place());
    if (earlier != null) {
      throw settings
          .whole()
          .error(
              "The table already has a check named \"%s\" (line %d). Give this one another %s."
                  .formatted(name, earlier.line(), id == CheckId.RULE ? "code" : "name"));
    }
    configs.add(config);
  }

  private static CheckDeclaration declaration(Settings settings, boolean inherited) {

    return new CheckDeclaration(
        settings.get(
            "status",
            word -> word.word(Definitions.DefinitionStatus.class),
            Definitions.DefinitionStatus.ACTIVE),
        inherited,
        settings.find("filter", Setting::someText),
        settings.whole().without(SHARED_KEYS::contains, "").typedJson(),
        settings.whole());
  }

  private static boolean mentions(Setting table, CheckId id) {
    Setting checks = table.entries().get("checks");
    return checks != null && checks.isMap() && checks.entries().containsKey(MessageText.lower(id));
  }

  private static ObjectNode about(Settings settings) {
    ObjectNode about = Json.MAPPER.createObjectNode();
    settings.find("description", Setting::text).ifPresent(text -> about.put("description", text));
    settings
        .find("tags", Setting::names)
        .ifPresent(tags -> tags.forEach(about.putArray("tags")::add));
    settings.find("weight", Setting::number).ifPresent(weight -> about.put("weight", weight));
    settings.find("metadata", Setting::typedJson).ifPresent(json -> about.set("metadata", json));
    settings.find("inferred", Setting::flag).ifPresent(flag -> about.put("inferred", flag));
    return about;
  }

  private static List<String> keys(List<String> own, String... more) {
    return Stream.of(own, List.of(more), SHARED_KEYS).flatMap(List::stream).toList();
  }
}
