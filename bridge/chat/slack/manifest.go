package slack

// Manifest is the JSON from which Slack creates an app with just what beckon needs.
const Manifest = `{
  "display_information": {
    "name": "beckon",
    "description": "Brings you your coding agents' questions, and takes your answers back."
  },
  "features": {
    "app_home": {
      "home_tab_enabled": false,
      "messages_tab_enabled": true,
      "messages_tab_read_only_enabled": false
    },
    "bot_user": {
      "display_name": "beckon"
    }
  },
  "oauth_config": {
    "scopes": {
      "bot": ["chat:write", "files:read", "files:write", "im:history", "im:write"]
    }
  },
  "settings": {
    "event_subscriptions": {
      "bot_events": ["message.im"]
    },
    "interactivity": {
      "is_enabled": true
    },
    "socket_mode_enabled": true,
    "token_rotation_enabled": false
  }
}
`
