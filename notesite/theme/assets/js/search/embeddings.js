// Compares a query's embedding with each passage's. notesite/search/ fits the
// vectors, and quantizes them to four bits per component.
import { stem, tokenize } from "./tokenizer.js";

const INVERSE_TEMPERATURE = 12; // higher weights a page's best passage more

export class Embeddings {
  constructor({ words, wordRowCount, steps, rowCounts }, buffer) {
    const bytes = new Uint8Array(buffer);
    this.dimension = (2 * bytes.length) / steps.length;
    this.matrix = new Float32Array(2 * bytes.length);
    for (let index = 0; index < bytes.length; index++) {
      const scale = steps[Math.floor((2 * index) / this.dimension)] / 10_000;
      this.matrix[2 * index] = ((bytes[index] >> 4) - 7.5) * scale;
      this.matrix[2 * index + 1] = ((bytes[index] & 15) - 7.5) * scale;
    }
    const tokens = tokenize(words.join(" "));
    this.vocabulary = new Set(tokens);
    const rows = tokens
      .slice(0, wordRowCount)
      .map((word, row) => [word, row])
      .reverse();
    this.rowByWord = new Map([
      ...rows.map(([word, row]) => [stem(word), row]),
      ...rows,
    ]);
    let end = wordRowCount;
    this.rowRanges = rowCounts.map((page) =>
      page.map((length) => [end, (end += length)]),
    );
  }

  embedWords(words) {
    const { dimension, matrix } = this;
    const sum = new Float32Array(dimension);
    for (const word of words) {
      const row = this.rowByWord.get(word) ?? this.rowByWord.get(stem(word));
      if (row === undefined) continue;
      for (let column = 0; column < dimension; column++)
        sum[column] += matrix[row * dimension + column];
    }
    const norm = Math.hypot(...sum) || 1;
    return sum.map((component) => component / norm);
  }

  computeSimilarity(vector, row) {
    const { dimension, matrix } = this;
    const offset = row * dimension;
    let sum = 0;
    for (let column = 0; column < dimension; column++)
      sum += vector[column] * matrix[offset + column];
    return sum;
  }

  // A section's first row is its prose. Its aliases and questions follow.
  scoreSections(vector, pageId) {
    return this.rowRanges[pageId].map(([start]) =>
      this.computeSimilarity(vector, start),
    );
  }

  // `similarity` is the log-mean-exp over the page's rows, which lies between
  // their mean and their maximum, so that one outlier does not decide it.
  scorePage(vector, pageId) {
    const start = this.rowRanges[pageId][0][0];
    const end = this.rowRanges[pageId].at(-1)[1];
    let total = 0;
    let maxSimilarity = 0;
    for (let row = start; row < end; row++) {
      const similarity = this.computeSimilarity(vector, row);
      total += Math.exp(INVERSE_TEMPERATURE * similarity);
      maxSimilarity = Math.max(maxSimilarity, similarity);
    }
    return {
      similarity: Math.log(total / (end - start)) / INVERSE_TEMPERATURE,
      maxSimilarity,
    };
  }
}
