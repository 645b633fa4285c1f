package io.secchi.measure.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secchi.catalog.Json;
import io.secchi.catalog.table.Checks;
import io.secchi.catalog.table.Definitions;
import io.secchi.engine.Capability;
import io.secchi.engine.Condition;
import io.secchi.measure.check.Check;
import io.secchi.table.TableColumn;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * One check of a table, with the settings that every check takes.
 *
 * @param by the columns whose segments it judges one by one
 * @param about its description, tags and the like, which are copied into its evidence
 * @param definitionId a digest of its settings and of the columns that roles gave it
 * @param named whether the config names it, as it need not for a check that every table has
 */
public record CheckConfig(
    Checks.CheckId id,
    String name,
    Check check,
    Checks.Severity severity,
    Condition filter,
    List<String> by,
    ObjectNode about,
    String definitionId,
    boolean named,
    CheckDeclaration declaration) {
  public boolean isActive() {
    return declaration.status() == Definitions.DefinitionStatus.ACTIVE;
  }

  /** What not every engine can do for it. */
  public Set<Capability> needs() {
    Set<Capability> needs = new TreeSet<>(check.needs());
    if (check.columns().stream().anyMatch(name -> name.contains(TableColumn.ELEMENT))) {
      needs.add(Capability.LIST_ELEMENTS);
    }
    return needs;
  }

  public List<String> tags() {
    return Json.texts(about.path("tags"));
  }
}
