/** Which rank writes which file at which offset. Only a program that adds an engine uses it directly. */
module org.jadios.aggregation {
    requires transitive org.jadios.storage;
    requires static org.jspecify;

    exports org.jadios.aggregation;
}
