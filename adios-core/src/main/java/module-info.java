/** The rules that all engines share. Only a program that adds an engine uses it directly. */
module org.jadios.core {
    requires transitive org.jadios.aggregation;
    requires transitive org.jadios.codec;
    requires com.fasterxml.jackson.core;
    requires com.fasterxml.jackson.dataformat.xml;
    requires com.fasterxml.jackson.dataformat.yaml;
    requires java.xml;
    requires org.yaml.snakeyaml;
    requires static org.jspecify;

    exports org.jadios.core.config;
    exports org.jadios.core.engine;
    exports org.jadios.core.kernel;

    uses org.jadios.core.engine.Format;

    provides org.jadios.Adios.Provider with
            org.jadios.core.CoreProvider;
}
