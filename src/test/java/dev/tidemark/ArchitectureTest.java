package dev.tidemark;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** From the top. A package imports only those after it. */
    private static final List<String> LAYERS = List.of(
            "app", "surface", "route", "daemon", "job", "notify", "load", "transfer", "control", "database", "config");

    private static final JavaClasses CODE = new ClassFileImporter()
            .importUrl(Failure.class.getProtectionDomain().getCodeSource().getLocation());

    private static String[] packages(List<String> layers) {
        return layers.stream().map(layer -> "dev.tidemark." + layer + "..").toArray(String[]::new);
    }

    @Test
    void importsPointDown() {
        for (int layer = 1; layer < LAYERS.size(); layer++) {
            noClasses()
                    .that()
                    .resideInAnyPackage("dev.tidemark", "dev.tidemark." + LAYERS.get(layer) + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(LAYERS.subList(0, layer)))
                    .check(CODE);
        }
    }

    @Test
    void everyPackageIsInALayer() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.tidemark")
                .should()
                .resideOutsideOfPackages(packages(LAYERS))
                .check(CODE);
    }

    @Test
    void noKindImportsAnother() {
        slices().matching("dev.tidemark.load.(*)..")
                .should()
                .notDependOnEachOther()
                .check(CODE);
    }

    @Test
    void onlyRouteKnowsCamel() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.tidemark.route..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.camel..")
                .check(CODE);
    }
}
