package dev.tidemark.surface.cli;

import dev.tidemark.job.ConfigSchema;
import dev.tidemark.surface.Json;
import picocli.CommandLine.Command;

@Command(
        description = "Print the JSON Schema of the configuration file, for an editor.",
        footer = "%nExample: tidemark schema > config/tidemark.schema.json")
final class SchemaCommand extends BaseCommand {
    @Override
    public Integer call() {
        surroundings()
                .out()
                .println(Json.sorted(ConfigSchema.of(surroundings().parts().kinds())));
        return 0;
    }
}
