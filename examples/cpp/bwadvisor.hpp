// Advice from `bwadvisor serve` for a BWAPI bot. One header; link with libzmq. C++11.
//
// Make an Advisor in onStart, and call update() once in every frame. It never waits for the service.
// It keeps a log of the game and sends what the service lacks, so a lost message, or a service that
// starts late or starts again, changes nothing but the age of the advice.
#pragma once

#include <BWAPI.h>
#include <zmq.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace bwadvisor {

enum class Action { Play, AllIn, Concede };

struct Advice {
  int frame = -1;  // The frame that it is about; -1 before the first answer.
  float pWin = 0.5f;
  Action action = Action::Play;
  std::string reason;
};

class Advisor {
 public:
  explicit Advisor(const std::string& address = "tcp://127.0.0.1:5757")
      : context(zmq_ctx_new()), socket(zmq_socket(context, ZMQ_DEALER)) {
    const int lingerMs = 20, queue = 2;
    zmq_setsockopt(socket, ZMQ_LINGER, &lingerMs, sizeof lingerMs);
    zmq_setsockopt(socket, ZMQ_SNDHWM, &queue, sizeof queue);
    if (zmq_connect(socket, address.c_str()) != 0) error = zmq_strerror(zmq_errno());
    std::random_device random;
    header.game = (uint64_t(random()) << 32 | random()) ^ Clock::now().time_since_epoch().count();
    BWAPI::Player enemy = BWAPI::Broodwar->enemy();
    header.race = BWAPI::Broodwar->self()->getRace().getID();
    header.enemyRace = (enemy ? enemy->getRace() : BWAPI::Races::Unknown).getID();
    header.players = int(1 + BWAPI::Broodwar->enemies().size() + BWAPI::Broodwar->allies().size());
  }
  Advisor(const Advisor&) = delete;
  Advisor& operator=(const Advisor&) = delete;
  ~Advisor() {
    send(GameOver, 0);
    zmq_close(socket);
    zmq_ctx_term(context);
  }

  // The latest advice. A test that wants this very frame's may allow a wait.
  const Advice& update(int waitMs = 0) {
    record();
    const auto deadline = Clock::now() + std::chrono::milliseconds(waitMs);
    receive(0);
    while (advice.frame < frame) {
      if (Clock::now() >= resendAt) {  // One request at a time, so a slow service gets no queue.
        const size_t unsent = log.size() - header.first, most = MaxRecords;
        send(unsent > most ? int(MoreToCome) : frame, (std::min)(unsent, most));
      }
      if (Clock::now() >= deadline) break;
      receive(1);
    }
    return advice;
  }

  std::string error;  // The service's last refusal, if its last reply was one.

 private:
  using Clock = std::chrono::steady_clock;
  using Record = std::array<int32_t, 10>;
  enum { UnitRecord, EconomyRecord, ResearchRecord };
  enum { Exists = 1, Visible = 2, Completed = 4, Burrowed = 8, Cloaked = 16, Hallucination = 32 };
  enum { Own, Enemy, Neutral };
  enum { MoreToCome = -1, GameOver = -2, OutOfOrder = 1, MaxRecords = 10000 };

#pragma pack(push, 1)
  struct Request {
    char magic[4] = {'B', 'W', 'A', 'D'};
    uint32_t version = 1;
    uint64_t game = 0;
    int32_t frame = 0;
    uint32_t first = 0;
    int32_t race = 0, enemyRace = 0, players = 0;
  };
  struct Reply {
    char magicVersionGame[16];
    int32_t status;
    uint32_t received;
    int32_t frame;
    float pWin;
    int32_t action;
  };
#pragma pack(pop)

  void record() {
    int count = BWAPI::Broodwar->getFrameCount();
#ifndef _WIN32
    // On OpenBW, BWAPI's count runs one ahead of the game's own, which elapsedTime gives.
    if (count > 1 && BWAPI::Broodwar->elapsedTime() == count - 1) --count;
#endif
    if (count == frame) return;  // A paused game repeats its frame.
    frame = count;
    BWAPI::Player self = BWAPI::Broodwar->self();
    const Record now = {{EconomyRecord, frame, self->minerals(), self->gas(), self->supplyUsed(),
                         self->gatheredMinerals(), self->gatheredGas(), self->supplyTotal()}};
    if (log.empty() || !std::equal(now.begin() + 2, now.end(), bank.begin() + 2)) log.push_back(bank = now);
    if (frame % 24 == 0) {
      for (int id = 0; id < 61; ++id) recordLevel(0, id, self->getUpgradeLevel(id));
      for (int id = 0; id < 44; ++id) recordLevel(1, id, self->hasResearched(id));
    }
    recordUnits(self);
  }

  void recordLevel(int isTech, int id, int level) {
    if (levels[isTech][id] == level) return;
    levels[isTech][id] = level;
    log.push_back({{ResearchRecord, frame, isTech, id, level}});
  }

  void recordUnits(BWAPI::Player self) {
    for (BWAPI::Unit unit : BWAPI::Broodwar->getAllUnits()) {
      BWAPI::Player player = unit->getPlayer();
      const int flags = Exists | Visible * unit->isVisible() | Completed * unit->isCompleted() |
                        Burrowed * unit->isBurrowed() | Cloaked * unit->isCloaked() |
                        Hallucination * unit->isHallucination();
      const Record now = {{UnitRecord, frame, unit->getID(),
                           player == self ? Own : self->isEnemy(player) ? Enemy : Neutral,
                           unit->getType().getID(), flags, unit->getPosition().x, unit->getPosition().y,
                           unit->getHitPoints() + unit->getShields(), unit->getResources()}};
      Record& last = units[unit->getID()];
      if (frame % 240 == 0 || !std::equal(&now[3], &now[6], &last[3])) log.push_back(now);
      last = now;
    }
    for (const BWAPI::Event& event : BWAPI::Broodwar->getEvents()) {
      if (event.getType() != BWAPI::EventType::UnitDestroy) continue;
      const auto dead = units.find(event.getUnit()->getID());
      if (dead == units.end()) continue;
      dead->second[1] = frame;
      dead->second[5] &= ~Exists;
      log.push_back(dead->second);
      units.erase(dead);
    }
    for (auto unit = units.begin(); unit != units.end();) {
      if (unit->second[1] == frame) {
        ++unit;
        continue;
      }
      log.push_back({{UnitRecord, frame, unit->first, Neutral, BWAPI::UnitTypes::Enum::Unknown}});
      unit = units.erase(unit);
    }
  }

  void send(int upTo, size_t count) {
    header.frame = upTo;
    std::string message(reinterpret_cast<const char*>(&header), sizeof header);
    message.append(reinterpret_cast<const char*>(log.data() + header.first), count * sizeof(Record));
    zmq_send(socket, message.data(), message.size(), ZMQ_DONTWAIT);  // If it fails, the log still has it all.
    resendAt = Clock::now() + std::chrono::seconds(1);
  }

  void receive(long waitMs) {
    zmq_pollitem_t item = {socket, 0, ZMQ_POLLIN, 0};
    if (waitMs) zmq_poll(&item, 1, waitMs);
    char bytes[512];
    Reply reply;
    for (int size; (size = zmq_recv(socket, bytes, sizeof bytes, ZMQ_DONTWAIT)) >= 0;) {
      if (size < int(sizeof reply) || std::memcmp(bytes, &header, sizeof reply.magicVersionGame)) continue;
      std::memcpy(&reply, bytes, sizeof reply);
      const std::string text(bytes + sizeof reply, bytes + (std::min)(size_t(size), sizeof bytes));
      header.first = uint32_t((std::min)(size_t(reply.received), log.size()));
      error = reply.status ? text : "";
      // After any other refusal, asking again at once would not help.
      if (reply.status <= OutOfOrder) resendAt = Clock::now();
      if (reply.frame < 0) continue;
      advice.frame = reply.frame;
      advice.pWin = reply.pWin;
      advice.action = Action(reply.action);
      advice.reason = text;
    }
  }

  void* context;
  void* socket;
  Request header;
  Advice advice;
  Clock::time_point resendAt;
  int frame = -1;
  std::vector<Record> log;
  std::map<int, Record> units;  // Each accessible unit, as it was in the last frame.
  Record bank = {};
  int levels[2][61] = {};
};

}  // namespace bwadvisor
