// Slack writes an emoji as its :shortcode:, and draws it as the emoji.

const SHORTCODE = /(:[a-z0-9_+-]+:)(?::skin-tone-[2-6]:)?/g;

const characters = await fetch("/emoji.json")
  .then((response) => response.json())
  .catch(() => ({}));

export const withEmoji = (text) =>
  text.replace(SHORTCODE, (code, plain) => characters[code] ?? characters[plain] ?? code);
