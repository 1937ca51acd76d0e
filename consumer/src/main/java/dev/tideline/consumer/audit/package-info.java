/** The audit: compares each destination with its topic, keeps the result in Kafka, and repairs it where told to. */
@NullMarked
package dev.tideline.consumer.audit;

import org.jspecify.annotations.NullMarked;
