import { defineConfig } from "@playwright/test";

export default defineConfig({
  testMatch: "*.spec.js",
  fullyParallel: true,
  outputDir: `${process.env.BENCH_OUT}/results`,
  reporter: [["dot"], ["junit", { outputFile: `${process.env.BENCH_OUT}/junit.xml` }]],
  expect: { timeout: 10_000 },
  use: { viewport: { width: 1440, height: 900 }, launchOptions: { executablePath: process.env.CHROME_BIN } },
});
