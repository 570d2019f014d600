import { expect, test } from "vitest";
import { withTokens } from "./marks";

test("offsets count code points, and a forged token is blanked", () => {
  const figures = [
    { start: 5, end: 7 },
    { start: 11, end: 13 },
  ];
  expect(withTokens("📈 up 5% to $9 \ue0000\ue001", figures)).toBe("📈 up \ue0000\ue001 to \ue0001\ue001  0 ");
});
